#include "spatial/contour_kernels.h"

#include "core/memory.h"
#include "math/simd_f64.h"
#include "mesh/traverse.h"

/* ---- Nodes. The structs that the traversals are given start with a slab. */

/* All that is within a section's tolerance of its plane, and inside the clip planes. */
typedef struct slab {
    fpki_cull_plane plane;
    const fpki_clip_planes *clip;
} slab;

static slab slab_make(const fpki_section *section, const fpki_clip_planes *clip) {
    const plane3d plane = section->plane;
    slab result = {fpki_cull_plane_make((plane3d){plane.normal, plane.offset + section->tolerance}),
                   clip};
    result.plane.low_offset =
        fpki_cull_plane_make((plane3d){plane.normal, plane.offset - section->tolerance}).low_offset;
    return result;
}

FPKI_INLINE uint32_t test_node(void *data, const fpki_bvh_node *node, uint32_t lanes, float limit,
                               float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    (void)keys;
    const slab *within = data;
    lanes &= ~f32x8_negative_lanes(fpki_cull_plane_max(&within->plane, node));
    lanes &= ~f32x8_lt(f32x8_splat(0), fpki_cull_plane_min(&within->plane, node));
    return lanes & ~f32x8_negative_lanes(fpki_clip_planes_min(within->clip, 0, within->clip->count,
                                                              node, fpki_cull_plane_max));
}

typedef struct object_search {
    slab within;
    fpki_object_visitor *visit;
    void *context;
} object_search;

static float visit_object(void *data, uint32_t slot, float limit) {
    const object_search *search = data;
    return search->visit(search->context, slot, limit);
}

static bool each_object(const fpk_scene *scene, const fpk_query *query, const fpki_section *section,
                        const fpki_clip_planes *clip, fpki_object_visitor *visit, void *context) {
    object_search search = {slab_make(section, clip), visit, context};
    return fpki_scene_traverse(scene, FPKI_MAIN_BVH, query, FPKI_UNORDERED, INFINITY, test_node,
                               visit_object, &search) != FPKI_STOP;
}

/* ---- Leaves. */

typedef struct mesh_cutter {
    slab within;
    fpki_section section;
    uint32_t flip; /* 1 if a segment's ends change places, else 0 */
    vec3d4 axes;   /* of the transform */
    f64x4 translation;
    fpki_contour_ends *list;
} mesh_cutter;

typedef struct leaf_values {
    double of_plane[FPKI_MAX_LEAF_VERTICES];
    float sides[FPKI_MAX_LEAF_VERTICES]; /* the sign bit is set for a vertex that is above */
} leaf_values;

/* Evaluates the plane at the eight vertices from `first` on. Returns a bit for each that is above.
 */
FPKI_INLINE uint32_t evaluate_vertices(const fpki_section *section, fpki_leaf leaf, size_t first,
                                       leaf_values *values) {
    const vec3d n = section->plane.normal;
    const vec3d4 normal = {f64x4_splat(n.x), f64x4_splat(n.y), f64x4_splat(n.z)};
    f32x4 sides[2];
    for (size_t half = 0; half < 2; half++) {
        f64x4 rows[3];
        for (size_t axis = 0; axis < 3; axis++) {
            const f32x8 row = fpki_leaf_vertex_row(leaf, axis, first);
            rows[axis] = f64x4_widen(half == 0 ? f32x8_low(row) : f32x8_high(row));
        }
        const f64x4 value = f64x4_add(vec3d4_dot(normal, (vec3d4){rows[0], rows[1], rows[2]}),
                                      f64x4_splat(section->plane.offset));
        f64x4_store(values->of_plane + first + 4 * half, value);
        sides[half] = f64x4_round(f64x4_sub(f64x4_splat(section->tolerance), value));
    }
    const f32x8 joined = f32x8_join(sides[0], sides[1]);
    f32x8_store(values->sides + first, joined);
    return f32x8_signs(joined);
}

/* Sets, for each corner, a bit for each triangle that has that corner above. */
FPKI_INLINE void classify_corners(const fpki_section *section, fpki_leaf leaf, leaf_values *values,
                                  uint32_t above[3]) {
    uint32_t vertices = evaluate_vertices(section, leaf, 0, values);
    vertices |= evaluate_vertices(section, leaf, FPKI_LANES, values) << FPKI_LANES;
    if (fpki_leaf_is_indexed(leaf)) {
        const uint16_t *indices = fpki_leaf_corner_indices(leaf);
        for (int corner = 0; corner < 3; corner++) {
            const int shift = FPKI_CORNER_INDEX_BITS * corner;
            above[corner] = f32x8_signs(f32x8_lookup16(values->sides, indices, shift)) |
                            f32x8_signs(f32x8_lookup16(values->sides, indices + FPKI_LANES, shift))
                                << FPKI_LANES;
        }
        return;
    }
    if (leaf.vertex_count > 2 * FPKI_LANES) {
        vertices |= evaluate_vertices(section, leaf, 2 * FPKI_LANES, values) << 2 * FPKI_LANES;
    }
    for (uint32_t corner = 0; corner < 3; corner++) {
        above[corner] = vertices >> corner * leaf.count;
    }
}

/* The arithmetic starts from the end below, so every triangle at an edge gets the same bits. */
FPKI_INLINE f64x4 cut_edge(const mesh_cutter *cutter, fpki_leaf leaf, const leaf_values *values,
                           size_t triangle, const uint8_t corners[2]) {
    const size_t below = fpki_leaf_vertex_index(leaf, triangle, corners[0]);
    const size_t above = fpki_leaf_vertex_index(leaf, triangle, corners[1]);
    const double fraction = fpki_cut_fraction(values->of_plane[below], values->of_plane[above],
                                              cutter->section.tolerance);
    const f64x4 start = f64x4_widen(fpki_leaf_load_vertex(leaf, below));
    const f64x4 edge = f64x4_sub(f64x4_widen(fpki_leaf_load_vertex(leaf, above)), start);
    return f64x4_add(start, f64x4_mul(edge, f64x4_splat(fraction)));
}

/* Returns false if nothing is left. An end that is kept keeps its bits. */
FPKI_INLINE bool clip_segment(const fpki_clip_planes *clip, f64x4 ends[2]) {
    for (uint32_t i = 0; i < clip->count; i++) {
        const double values[2] = {plane3d_eval(clip->planes[i], f64x4_xyz(ends[0])),
                                  plane3d_eval(clip->planes[i], f64x4_xyz(ends[1]))};
        if (values[0] < 0 && values[1] < 0) {
            return false;
        }
        if (values[0] < 0 || values[1] < 0) {
            const size_t kept = values[0] < 0;
            const f64x4 fraction = f64x4_splat(values[kept] / (values[kept] - values[!kept]));
            ends[!kept] =
                f64x4_add(ends[kept], f64x4_mul(f64x4_sub(ends[!kept], ends[kept]), fraction));
        }
    }
    return true;
}

/* Writes a segment at `out`. Returns 2, or 0 if its ends round to the same point. */
FPKI_INLINE uint32_t write_segment(const mesh_cutter *cutter, const f64x4 ends[2],
                                   uint32_t primitive, fpki_contour_end *out) {
    f32x4 world[2];
    for (size_t i = 0; i < 2; i++) {
        const f64x4 point =
            f64x4_add(vec3d4_dot(cutter->axes, vec3d4_broadcast(ends[i])), cutter->translation);
        world[i] = f32x4_add(f64x4_round(point), f32x4_splat(0)); /* turns -0 into 0 */
        f32x4_store(&out[i], world[i]);
        out[i].primitive = primitive;
    }
    return (f32x4_le(world[0], world[1]) & f32x4_le(world[1], world[0])) == 0xF ? 0 : 2;
}

static FPKI_NOINLINE bool make_room(fpki_contour_ends *list) {
    enum { LEAST_GROWTH = 512 };
    fpki_contour_end *ends = fpki_grow(list->allocator, list->ends, &list->capacity, list->count,
                                       2 * (size_t)list->count + LEAST_GROWTH, sizeof *ends);
    list->ends = ends != NULL ? ends : list->ends;
    return ends != NULL;
}

FPKI_INLINE bool cut_leaf(const mesh_cutter *cutter, fpki_leaf leaf) {
    /* By the set of corners that are above: the edge at which the outline goes down, and the one at
     * which it comes up. Each is its corner below, then its corner above. */
    static const uint8_t edges[8][2][2] = {
        [1] = {{1, 0}, {2, 0}}, [2] = {{2, 1}, {0, 1}}, [3] = {{2, 1}, {2, 0}},
        [4] = {{0, 2}, {1, 2}}, [5] = {{1, 0}, {1, 2}}, [6] = {{0, 2}, {0, 1}}};
    fpki_contour_ends *list = cutter->list;
    if (list->capacity - list->count < 2 * FPKI_MAX_LEAF_PRIMITIVES && !make_room(list)) {
        return false;
    }
    leaf_values values;
    uint32_t above[3];
    classify_corners(&cutter->section, leaf, &values, above);
    fpki_contour_end *out = list->ends + list->count;
    uint32_t cut = ((above[0] ^ above[1]) | (above[0] ^ above[2])) & fpki_leaf_lanes(leaf);
    for (; cut != 0; cut &= cut - 1) {
        const uint32_t i = fpki_lowest_bit(cut);
        const uint32_t set =
            (above[0] >> i & 1) | (above[1] >> i & 1) << 1 | (above[2] >> i & 1) << 2;
        f64x4 ends[2] = {cut_edge(cutter, leaf, &values, i, edges[set][cutter->flip]),
                         cut_edge(cutter, leaf, &values, i, edges[set][cutter->flip ^ 1])};
        if (clip_segment(cutter->within.clip, ends)) {
            out += write_segment(cutter, ends, fpki_leaf_primitive_id(leaf, i), out);
        }
    }
    list->count = (uint32_t)(out - list->ends);
    return true;
}

/* Most of a section's time goes to loading leaves. They wait in a queue while they load, so that
 * their cache misses overlap the work on others. Returns false if memory ran out. */
FPKI_INLINE bool cut_leaves(const fpk_mesh *mesh, mesh_cutter *cutter) {
    enum { QUEUE_SIZE = 32 };
    fpki_node_ref queue[QUEUE_SIZE];
    fpki_bvh_iterator it;
    fpki_bvh_iterator_init(&it, &mesh->storage.bvh, mesh, 0);
    for (uint32_t head = 0, tail = 0;; head++) {
        while (tail - head < QUEUE_SIZE &&
               fpki_bvh_next_leaf(&it, FPKI_UNORDERED, INFINITY, test_node, cutter,
                                  fpki_prefetch_mesh_leaf, &queue[tail % QUEUE_SIZE])) {
            /* Unlike a ray, a cut reads even the largest leaf to its end. */
            fpki_prefetch_bytes(fpki_leaf_start(&mesh->storage, queue[tail++ % QUEUE_SIZE]),
                                (size_t)6 * FPKI_CACHE_LINE);
        }
        if (head == tail || !cut_leaf(cutter, fpki_triangle_leaf(mesh, queue[head % QUEUE_SIZE]))) {
            return head == tail;
        }
    }
}

static bool cut_mesh(const fpki_contour_plane *plane, fpki_contour_ends *list) {
    const fpk_mesh *mesh = plane->object->instance.object->mesh;
    const fpki_affine_f64 *transform = &plane->object->instance.transform;
    mesh_cutter cutter = {slab_make(&plane->section, &plane->object->clip),
                          plane->section,
                          plane->is_reversed != mesh->clockwise,
                          {f64x4_from(transform->axes[0]), f64x4_from(transform->axes[1]),
                           f64x4_from(transform->axes[2])},
                          f64x4_from(transform->translation),
                          list};
    return cut_leaves(mesh, &cutter);
}

const fpki_contour_kernels FPKI_PER_ISA(fpki_contour_kernels) = {each_object, cut_mesh};
