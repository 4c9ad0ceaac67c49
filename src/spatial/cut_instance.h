/* An object as the spatial queries see it: what the section planes leave of a solid, or of each of
 * a mesh's primitives. */
#ifndef FPK_SPATIAL_CUT_INSTANCE_H
#define FPK_SPATIAL_CUT_INSTANCE_H

#include "geometry/convex_set.h"
#include "spatial/clip_planes.h"

typedef struct fpki_cut_instance {
    fpki_instance instance; /* it culls no back faces */
    fpki_clip_planes clip;  /* the planes that cross it, in its local space */
} fpki_cut_instance;

/* Returns false if the query ignores the object by its handle, if it has no area, or if one of the
 * world-space `planes` cuts it all away. Layers, `hidden` and overlays are the traversal's job. */
bool fpki_cut_instance_make(const fpk_scene *scene, const fpk_query *query,
                            const fpki_clip_planes *planes, uint32_t slot, fpki_cut_instance *cut);

/* These two return false if nothing is left. The first is for an object that is not a mesh, and its
 * set points into `cut`. */
bool fpki_cut_solid(const fpki_cut_instance *cut, fpki_convex_set *set);

FPKI_INLINE bool fpki_cut_primitive(const fpki_cut_instance *cut, const fpki_primitive *primitive,
                                    fpki_convex_set *set) {
    return fpki_convex_set_of_primitive(set, primitive, cut->clip.planes, cut->clip.count,
                                        &cut->instance.transform);
}

#endif
