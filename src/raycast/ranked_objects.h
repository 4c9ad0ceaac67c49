/* The ray queries that rank whole objects: fpk_scene_pick_all, and the overlays of any pick. */
#ifndef FPK_RAYCAST_RANKED_OBJECTS_H
#define FPK_RAYCAST_RANKED_OBJECTS_H

#include "raycast/search.h"

/* Gives the search the best overlay's hit, if the ray meets any. Section planes do not apply. */
void fpki_search_overlays(fpki_ray_search *search);

#endif
