#include "select/region_early_out.h"

/* This covers every rounding in a plane's value, and a cached vertex's padding, as a fraction of
 * the size of the value's terms. */
#define RELATIVE_MARGIN 0x1p-18F

/* The clip planes in an instance's local space. The error of a value is under the plane's margin.
 * An overflow makes the margin infinite, so that no comparison holds and nothing is decided. */
typedef struct local_planes {
    float normals[3][FPKI_LANES], offsets[FPKI_LANES], margins[FPKI_LANES];
} local_planes;

void fpki_region_early_out_make(const fpki_region_query *query, fpki_region_early_out *early_out) {
    const fpki_clip_planes *clip = &query->volume->clip;
    *early_out = (fpki_region_early_out){.mode = query->mode};
    if (query->volume->lasso != NULL || query->context->query->cull_back_faces ||
        clip->count > FPKI_LANES ||
        (query->mode == FPK_SELECT_ENCLOSED && clip->section_count > 0)) {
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

FPKI_INLINE f32x8 both_halves(f32x4 v) {
    return f32x8_join(v, v);
}

/* Returns the dot products of v with eight vectors that are given as rows. */
FPKI_INLINE f32x8 dot_rows(const float *x, const float *y, const float *z, f32x4 v) {
    const f32x8 sum = f32x8_mul(f32x8_load(x), both_halves(F32X4_BROADCAST(v, 0)));
    return f32x8_madd(f32x8_load(z), both_halves(F32X4_BROADCAST(v, 2)),
                      f32x8_madd(f32x8_load(y), both_halves(F32X4_BROADCAST(v, 1)), sum));
}

FPKI_INLINE f32x8 dot_normals(const float normals[3][FPKI_LANES], f32x4 v) {
    return dot_rows(normals[0], normals[1], normals[2], v);
}

/* No component of a world normal is above 1, so the terms are no larger than the coordinates. */
FPKI_INLINE void planes_to_local(const fpki_region_early_out *early_out,
                                 const fpki_affine_f32 *transform, const fpk_mesh *mesh,
                                 local_planes *local) {
    f32x4 scale = f32x4_splat(0x1p-100F);
    for (size_t axis = 0; axis < 3; axis++) {
        f32x8_store(local->normals[axis],
                    dot_normals(early_out->normals, transform->columns[axis]));
        scale = f32x4_add(scale, f32x4_abs(transform->columns[axis]));
    }
    const f32x4 translation = transform->columns[3];
    const f32x8 offsets = f32x8_load(early_out->offsets);
    f32x8_store(local->offsets, f32x8_add(dot_normals(early_out->normals, translation), offsets));
    const f32x4 sizes = f32x4_add(f32x4_mul(scale, f32x4_splat(mesh->local_bounds.max_abs_coord)),
                                  f32x4_abs(translation));
    const float size = 3 * f32x4_x(f32x4_max3(sizes)) + 0x1p-100F;
    f32x8_store(local->margins, f32x8_mul(f32x8_add(f32x8_abs(offsets), f32x8_splat(size)),
                                          f32x8_splat(RELATIVE_MARGIN)));
}

/* Returns how far each plane's value over a sphere can be from that at its centre. The constant
 * keeps squares that underflow from shrinking the result. */
FPKI_INLINE f32x8 projected_radius(const local_planes *local, float radius) {
    f32x8 squares = f32x8_splat(0x1p-120F);
    for (size_t axis = 0; axis < 3; axis++) {
        const f32x8 component = f32x8_load(local->normals[axis]);
        squares = f32x8_madd(component, component, squares);
    }
    const f32x8 lengths =
        f32x8_join(f32x4_sqrt(f32x8_low(squares)), f32x4_sqrt(f32x8_high(squares)));
    return f32x8_madd(lengths, f32x8_splat(radius), f32x8_load(local->margins));
}

/* Returns a bit for each cached vertex that is certainly on one side of a plane: inside it for a
 * `side` of 1, and outside it for -1. */
FPKI_INLINE uint32_t vertices_on_side(const local_planes *local, uint32_t plane, float side,
                                      const fpki_cached_vertices *cached) {
    const f32x4 normal = f32x4_set(side * local->normals[0][plane], side * local->normals[1][plane],
                                   side * local->normals[2][plane], 0);
    const f32x8 threshold = f32x8_splat(local->margins[plane] - side * local->offsets[plane]);
    uint32_t on_side = 0;
    for (uint32_t i = 0; i < FPKI_VERTEX_CACHE_NODES; i++) {
        const fpki_bvh_node *points = &cached->points[i];
        on_side |= f32x8_lt(threshold, dot_rows(points->planes[0][0], points->planes[1][0],
                                                points->planes[2][0], normal))
                   << FPKI_BVH_WIDTH * i;
    }
    return on_side;
}

/* A vertex inside all the planes proves touching, and one outside any disproves enclosure. */
FPKI_INLINE fpki_early_out_result test_vertices(const local_planes *local, uint32_t planes,
                                                fpk_select_mode mode,
                                                const fpki_cached_vertices *cached) {
    const bool touching = mode == FPK_SELECT_TOUCHING;
    uint32_t for_all = UINT32_MAX;
    uint32_t for_any = 0;
    for (; planes != 0; planes &= planes - 1) {
        const uint32_t on_side =
            vertices_on_side(local, fpki_lowest_bit(planes), touching ? 1.0F : -1.0F, cached);
        for_all &= on_side;
        for_any |= on_side;
    }
    if (touching) {
        return for_all != 0 ? FPKI_ACCEPT : FPKI_UNDECIDED;
    }
    return for_any != 0 ? FPKI_REJECT : FPKI_UNDECIDED;
}

fpki_early_out_result fpki_region_early_out_test(const fpki_region_early_out *early_out,
                                                 const fpk_scene *scene, uint32_t slot,
                                                 const fpki_vertex_cache *cache) {
    const fpk_mesh *mesh = scene->objects[slot].mesh;
    if (early_out->lanes == 0 || mesh == NULL) {
        return FPKI_UNDECIDED;
    }
    const fpki_affine_f32 transform = fpki_object_transform_f32(scene, slot);
    local_planes planes;
    planes_to_local(early_out, &transform, mesh, &planes);
    const local_planes *local = &planes;

    const f32x8 at_center = f32x8_add(dot_normals(local->normals, f32x4_load(&mesh->local_bounds)),
                                      f32x8_load(local->offsets));
    const f32x8 radius = projected_radius(local, mesh->local_bounds.radius);
    if ((f32x8_lt(at_center, f32x8_negate(radius)) & early_out->lanes) != 0) {
        return FPKI_REJECT;
    }
    const uint32_t crossing = early_out->lanes & ~f32x8_lt(radius, at_center);
    if (crossing == 0) {
        return FPKI_ACCEPT;
    }
    const fpki_cached_vertices *cached = fpki_vertex_cache_find(cache, mesh);
    return cached != NULL ? test_vertices(local, crossing, early_out->mode, cached)
                          : FPKI_UNDECIDED;
}
