#include "select/region_early_out.h"

/* All the roundings of a height, and a witness's padding, as a share of the size of its terms. */
#define HEIGHT_MARGIN 0x1p-18F

/* The cuts in an object's space. A height is off by less than the margin; overflow makes that
 * infinite, and then no comparison holds. */
typedef struct local_cuts {
    float normals[3][FPKI_BVH_WIDTH], offsets[FPKI_BVH_WIDTH], margins[FPKI_BVH_WIDTH];
} local_cuts;

void fpki_region_early_out_make(const fpki_select_context *view, const fpki_region_volume *world,
                                fpk_select_mode mode, fpki_region_early_out *early_out) {
    const fpki_clip_planes *clip = &world->clip;
    *early_out = (fpki_region_early_out){.mode = mode};
    if (world->lasso != NULL || view->query->cull_back_faces || clip->count > FPKI_BVH_WIDTH ||
        (mode == FPK_SELECT_ENCLOSED && clip->section_count > 0)) {
        return;
    }
    early_out->lanes = (1U << clip->count) - 1;
    for (uint32_t i = 0; i < clip->count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            early_out->normals[axis][i] = clip->cull_planes[i].normal[axis];
        }
        early_out->offsets[i] = clip->cull_planes[i].low_offset;
    }
}

FPKI_INLINE f32x8 dot_rows(const float *x, const float *y, const float *z, fpk_vec3 v) {
    return f32x8_madd(
        f32x8_load(z), f32x8_splat(v.z),
        f32x8_madd(f32x8_load(y), f32x8_splat(v.y), f32x8_mul(f32x8_load(x), f32x8_splat(v.x))));
}

FPKI_INLINE f32x8 dot_normals(const float normals[3][FPKI_BVH_WIDTH], fpk_vec3 v) {
    return dot_rows(normals[0], normals[1], normals[2], v);
}

/* No part of a world normal is above 1, so the terms are no larger than the coordinates. */
FPKI_INLINE void pull_back(const fpki_region_early_out *early_out, const fpki_object *object,
                           local_cuts *local) {
    const fpki_affine *transform = &object->transform;
    f32x4 swing = f32x4_splat(0x1p-100F);
    for (size_t axis = 0; axis < 3; axis++) {
        f32x8_store(local->normals[axis], dot_normals(early_out->normals, transform->axes[axis]));
        swing = f32x4_add(swing, f32x4_abs(f32x4_load3(&transform->axes[axis])));
    }
    const f32x8 offsets = f32x8_load(early_out->offsets);
    f32x8_store(local->offsets,
                f32x8_add(dot_normals(early_out->normals, transform->translation), offsets));
    const f32x4 sizes =
        f32x4_add(f32x4_mul(swing, f32x4_splat(object->mesh->local_bounds.max_abs_coord)),
                  f32x4_abs(f32x4_load3(&transform->translation)));
    const float size = 3 * f32x4_x(f32x4_max3(sizes)) + 0x1p-100F;
    f32x8_store(local->margins, f32x8_mul(f32x8_add(f32x8_abs(offsets), f32x8_splat(size)),
                                          f32x8_splat(HEIGHT_MARGIN)));
}

/* How far a ball's heights go from its centre's. Squares that underflow must not shrink that. */
FPKI_INLINE f32x8 ball_swing(const local_cuts *local, float radius) {
    f32x8 squares = f32x8_splat(0x1p-120F);
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 part = f32x8_load(local->normals[axis]);
        squares = f32x8_madd(part, part, squares);
    }
    const f32x8 lengths =
        f32x8_join(f32x4_sqrt(f32x8_low(squares)), f32x4_sqrt(f32x8_high(squares)));
    return f32x8_madd(lengths, f32x8_splat(radius), f32x8_load(local->margins));
}

/* A bit for each of the list's vertices that is surely on the given side of a cut: 1 or -1. */
FPKI_INLINE uint32_t witnesses_on_side(const local_cuts *local, uint32_t cut, float side,
                                       const fpki_cached_vertices *list) {
    const fpk_vec3 normal = {side * local->normals[0][cut], side * local->normals[1][cut],
                             side * local->normals[2][cut]};
    const f32x8 least = f32x8_splat(local->margins[cut] - side * local->offsets[cut]);
    uint32_t sure = 0;
    for (uint32_t i = 0; i < FPKI_VERTEX_CACHE_NODES; i++) {
        const fpki_bvh_node *points = &list->points[i];
        sure |= f32x8_lt(least, dot_rows(points->planes[0][0], points->planes[1][0],
                                         points->planes[2][0], normal))
                << FPKI_BVH_WIDTH * i;
    }
    return sure;
}

FPKI_INLINE fpki_early_out_result ask_witnesses(const local_cuts *local, uint32_t clip,
                                                fpk_select_mode mode,
                                                const fpki_cached_vertices *list) {
    const bool touching = mode == FPK_SELECT_TOUCHING;
    uint32_t of_all = UINT32_MAX;
    uint32_t of_any = 0;
    for (; clip != 0; clip &= clip - 1) {
        const uint32_t sure =
            witnesses_on_side(local, fpki_lowest_bit(clip), touching ? 1.0F : -1.0F, list);
        of_all &= sure;
        of_any |= sure;
    }
    if (touching) {
        return of_all != 0 ? FPKI_ACCEPT : FPKI_UNDECIDED;
    }
    return of_any != 0 ? FPKI_REJECT : FPKI_UNDECIDED;
}

FPKI_INLINE fpki_early_out_result ask_ball_then_witnesses(const fpki_region_early_out *early_out,
                                                          const local_cuts *local,
                                                          const fpk_mesh *mesh,
                                                          const fpki_cached_vertices *list) {
    const f32x8 middle = f32x8_add(dot_normals(local->normals, mesh->local_bounds.center),
                                   f32x8_load(local->offsets));
    const f32x8 swing = ball_swing(local, mesh->local_bounds.radius);
    if ((f32x8_lt(middle, f32x8_negate(swing)) & early_out->lanes) != 0) {
        return FPKI_REJECT;
    }
    const uint32_t intersection = early_out->lanes & ~f32x8_lt(swing, middle);
    if (intersection == 0) {
        return FPKI_ACCEPT;
    }
    return list->mesh == mesh ? ask_witnesses(local, intersection, early_out->mode, list)
                              : FPKI_UNDECIDED;
}

fpki_early_out_result fpki_region_early_out_test(const fpki_region_early_out *early_out,
                                                 const fpki_object *object,
                                                 const fpki_vertex_cache *cache) {
    if (early_out->lanes == 0 || object->mesh == NULL) {
        return FPKI_UNDECIDED;
    }
    local_cuts local;
    pull_back(early_out, object, &local);
    return ask_ball_then_witnesses(early_out, &local, object->mesh,
                                   &cache->lists[fpki_vertex_cache_index(object->mesh)]);
}
