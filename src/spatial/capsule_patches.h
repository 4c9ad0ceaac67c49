/* Traverses a sphere or a capsule as a hierarchy of flat patches, which are subdivided only where a
 * query cannot yet decide. One polygon test then serves every shape, with any section planes. */
#ifndef FPK_SPATIAL_CAPSULE_PATCHES_H
#define FPK_SPATIAL_CAPSULE_PATCHES_H

#include "geometry/polygon.h"
#include "scene/instance.h"

/* A triangle of a cap or a quad of the cylinder, in local space. Its corners are on the surface. */
typedef struct fpki_capsule_patch {
    fpki_primitive primitive;
    fpki_tessellation_error error; /* 0 once the patch is subdivided no further */
    plane3d front_side;            /* keeps the part that back-face culling leaves */
} fpki_capsule_patch;

/* Tests a patch, and returns its key: patches with keys below the limit are subdivided, smallest
 * key first. The test may lower *limit, or set it to FPKI_STOP. */
typedef float fpki_patch_test(void *query, const fpki_capsule_patch *patch, float *limit);

/* Returns the final limit. `eye` is in world space, and is read only if the instance culls back
 * faces. */
float fpki_traverse_capsule_patches(const fpki_instance *instance, const fpki_eye *eye, float limit,
                                    fpki_patch_test *test, void *query);

#endif
