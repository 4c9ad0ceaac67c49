/* Closes the points of a batch that a leaf's triangles, or one face, may hide. */
#ifndef FPK_SELECT_POINT_FACES_H
#define FPK_SELECT_POINT_FACES_H

#include "mesh/leaf.h"
#include "select/point_grid.h"
#include "select/point_view.h"

#define fpki_occlude_by_leaf FPKI_PER_ISA(fpki_occlude_by_leaf)
#define fpki_occlude_by_face FPKI_PER_ISA(fpki_occlude_by_face)

/* One of a scene's BVHs in world space, or one surface in its local space. */
typedef struct fpki_point_occluder {
    const fpki_point_view *view;
    fpki_point_batch *batch;
    fpki_bvh_kind kind;
    float point_rounding; /* above that of a point's x and y */
    fpki_depth_projection projection;
    const fpki_clip_planes *outer; /* no ray hits what these cut away */

    /* The rest is for a surface. */
    const fpki_instance *instance;
    const fpki_clip_planes *inner; /* no ray passes over what these keep */
    float least_depth;             /* nearer corners than this linear depth are not trusted */
    float facing;                  /* as in fpki_triangle_errors */
    uint32_t drawn_leaf_count;
    bool is_opaque; /* if not, `accept` may let a ray through */
} fpki_point_occluder;

void fpki_occlude_by_leaf(const fpki_point_occluder *occluder, fpki_leaf leaf);
void fpki_occlude_by_face(const fpki_point_occluder *occluder, const fpki_primitive *face);

#endif
