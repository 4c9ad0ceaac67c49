/* The shape that an overlap or a sweep asks about, checked and in world space. */
#ifndef FPK_SPATIAL_PROBE_H
#define FPK_SPATIAL_PROBE_H

#include "geometry/convex_set.h"
#include "scene/scene.h"

typedef struct fpki_probe {
    const fpk_mesh *mesh; /* NULL for a solid */
    fpki_affine_f64 transform;
    fpki_box_sphere local_bounds;
    fpki_convex_set hull; /* the solid itself, or the mesh's transformed AABB */
} fpki_probe;

/* Reads only the desc's shape and transform. Unlike an object, a probe may be as small as a point.
 */
fpk_status fpki_probe_make(const fpk_object_desc *desc, fpki_probe *probe);

FPKI_INLINE bool fpki_probe_is_empty(const fpki_probe *probe) {
    return probe->mesh != NULL && probe->mesh->storage.count == 0;
}

#endif
