/* The caps with which section planes close the solids that they cut. */
#ifndef FPK_RAYCAST_CAPS_H
#define FPK_RAYCAST_CAPS_H

#include "raycast/search.h"

/* A ray meets a cap's front where it enters what the planes keep, and its back where it leaves. */
typedef enum fpki_cap_side { FPKI_ENTRY_CAP, FPKI_EXIT_CAP } fpki_cap_side;

/* Returns whether the search's ray meets a cap of the instance within its range, and then fills in
 * *cap, with a world-space normal. `kept` is the line's span under the instance's own slack. No
 * crossing in that span comes before the entry cap or after the exit cap. */
bool fpki_find_cap(const fpki_ray_search *search, const fpki_ray_instance *instance,
                   const fpki_line_span *kept, fpki_cap_side side, fpki_intersection *cap);

#endif
