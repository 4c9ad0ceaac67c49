/* Single-ray scene queries for the layers above, which have already run fpki_scene_check. Each
 * treats an invalid ray as a miss, and a locked object as any other. */
#ifndef FPK_RAYCAST_PICK_H
#define FPK_RAYCAST_PICK_H

#include "scene/scene.h"

void fpki_pick_closest(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query,
                       fpk_hit *hit);

/* The same, as if the scene had only the object in that slot, whatever its layer. */
void fpki_pick_object(const fpk_scene *scene, uint32_t slot, const fpk_ray *ray,
                      const fpk_query *query, fpk_hit *hit);

/* Returns whether the ray hits any object of priority 0. */
bool fpki_ray_is_occluded(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query);

/* Returns whether the ray hits any overlay. */
bool fpki_ray_hits_overlay(const fpk_scene *scene, const fpk_ray *ray, const fpk_query *query);

#endif
