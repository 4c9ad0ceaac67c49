/* The walks that all screen-space queries share: down a scene to its objects, and down a shape to
 * its pieces. A query says what is worth opening, and in which order. */
#ifndef FPK_SPATIAL_INSTANCE_TRAVERSE_H
#define FPK_SPATIAL_INSTANCE_TRAVERSE_H

#include "core/memory.h"
#include "spatial/clip_planes.h"

#include <float.h>

/* A part of a round shape: a flat piece with its corners on the surface. */
typedef struct fpki_capsule_patch {
    fpki_primitive primitive;
    fpki_tessellation_error
        tessellation_error; /* its share is 0 once the patch is split no further */
    plane3d facing;         /* keeps what back-face culling leaves */
} fpki_capsule_patch;

/* The first member of a query's own state. Smaller keys are opened first. */
typedef struct fpki_guide fpki_guide;
struct fpki_guide {
    /* Returns those of `lanes` that are worth opening, and sets their keys. */
    uint32_t (*rank_boxes)(fpki_guide *guide, const fpki_bvh_node *node, uint32_t lanes,
                           float *keys);
    /* Returns the key for splitting the patch; INFINITY once it is done with. */
    float (*rank_patch)(fpki_guide *guide, const fpki_capsule_patch *patch);
    void (*visit_object)(fpki_guide *guide, uint32_t slot);
    void (*visit_piece)(fpki_guide *guide, const fpki_primitive *primitive);
    const fpki_clip_planes
        *clip;   /* if not NULL, pieces of a mesh that these take whole may be skipped */
    float limit; /* only smaller keys are opened, so -INFINITY ends the walk */
};

/* The lanes of a scene's node that hold something on a layer that is not ignored. */
FPKI_INLINE uint32_t fpki_scene_lanes(const fpki_bvh_node *node, uint32_t ignore_layers) {
    return f32x8_signs(f32x8_nan_unless(fpki_node_layers(node), ~ignore_layers)) ^ 0xFF;
}

FPKI_INLINE void fpki_prefetch_node(const fpki_bvh_node *node) {
    for (size_t line = 0; line < sizeof *node; line += FPKI_CACHE_LINE) {
        fpki_prefetch((const char *)node + line);
    }
}

/* It passes over the ignored layers, but not the ignored objects. */
void fpki_descend_scene(fpki_guide *guide, const fpki_select_context *view, fpki_bvh_kind kind);

/* These pass over faces that have no area, and the first over those that are culled. */
void fpki_descend_body(fpki_guide *guide, const fpki_instance *instance);
void fpki_descend_mesh(fpki_guide *guide, const fpk_mesh *mesh);

/* For a sphere or a capsule. */
void fpki_descend_patches(fpki_guide *guide, const fpki_instance *instance);

/* Faces are numbered as in fpk_hit. */
fpki_primitive fpki_box_face(const fpk_box *box, uint32_t face);

#endif
