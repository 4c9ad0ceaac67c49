/* Ray searches that take one object at a time, outside the kernels: those that rank overlays, and
 * those that need an object's own section slack or its caps. */
#ifndef FPK_RAYCAST_OBJECT_SEARCH_H
#define FPK_RAYCAST_OBJECT_SEARCH_H

#include "raycast/search.h"

/* A search of one instance, within what the section planes keep of it. */
typedef struct fpki_instance_search {
    fpki_ray_search search;
    fpki_line_span kept;
    bool has_caps;
} fpki_instance_search;

/* Starts with the ray and the range of `outer`. Section planes spare an overlay. */
void fpki_instance_search_start(fpki_instance_search *inner, const fpki_ray_search *outer,
                                const fpki_ray_instance *instance);

/* Finds the closest hit on the instance's surface or caps, and returns whether there is one. */
bool fpki_instance_search_closest(fpki_instance_search *inner, const fpki_ray_instance *instance);

/* Continues a search inside one instance of priority 0, with its own slack and its caps. Returns
 * true if it found a closer hit there. */
bool fpki_search_cut_instance(fpki_ray_search *search, const fpki_ray_instance *instance);

/* Gives the search the best overlay's hit, if the ray meets any. */
void fpki_search_overlays(fpki_ray_search *search);

/* Starts a search, and gives it the closest hit on the mesh, or on the scene's objects of priority
 * 0. With FPKI_ANY_HIT it stops at the first object that is hit. */
void fpki_search_sections(fpki_ray_search *search, const fpki_ray_request *request,
                          const fpk_ray *ray, fpki_hit_mode mode);

/* The kernels cut a scene with the largest slack of any object. Returns whether their hit at `t`
 * is within that slack of a plane, so that fpki_search_sections must decide instead. */
bool fpki_is_within_section_slack(const fpki_ray_request *request, const fpk_ray *ray, float t);

#endif
