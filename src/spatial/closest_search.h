/* The state of one point's search for what is closest. The traversal offers it primitives and
 * solids, and it measures them in double and ranks them. */
#ifndef FPK_SPATIAL_CLOSEST_SEARCH_H
#define FPK_SPATIAL_CLOSEST_SEARCH_H

#include "spatial/contact_hit.h"
#include "spatial/cut_instance.h"

/* The arguments that the points of one call share. Either `mesh` or `scene` is NULL. */
typedef struct fpki_closest_request {
    const fpk_mesh *mesh;
    const fpk_scene *scene;
    const fpk_query *query;
    float max_distance;
    fpki_clip_planes planes; /* in world space */
} fpki_closest_request;

typedef struct fpki_closest_search {
    const fpki_closest_request *request;
    fpk_vec3 point;
    const fpki_cut_instance *object; /* the one being searched; NULL in a mesh query */
    bool found;
    fpki_found_point best; /* until something is found, its t is the largest that counts */
    fpki_primitive primitive;
    uint32_t slot;
} fpki_closest_search;

FPKI_INLINE void fpki_closest_start(fpki_closest_search *search,
                                    const fpki_closest_request *request, fpk_vec3 point) {
    search->request = request;
    search->point = point;
    search->object = NULL;
    search->found = false;
    search->best.t = request->max_distance < FLT_MAX ? request->max_distance : FLT_MAX;
}

/* Returns the planes that cut the primitives on offer, in their local space. */
FPKI_INLINE const fpki_clip_planes *fpki_closest_planes(const fpki_closest_search *search) {
    return search->object != NULL ? &search->object->clip : &search->request->planes;
}

/* These two offer a local primitive of the mesh or the object, and the object as a solid. */
void fpki_closest_offer_primitive(fpki_closest_search *search, const fpki_primitive *primitive);
void fpki_closest_offer_solid(fpki_closest_search *search);

void fpki_closest_finish(const fpki_closest_search *search, fpk_hit *hit);

#endif
