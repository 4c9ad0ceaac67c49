/* An AABB overstates a slanted surface by a part of its size, and a float bound cannot tell a tie
 * from a win. So the leaves' vertices are projected, in double, on directions that are likely to
 * separate them. Only the pairs of primitives that none of these rules out go to GJK. */
#include "spatial/leaf_pair.h"

#include "mesh/traverse.h"
#include "spatial/leaf_hull.h"
#include "spatial/triangle_gap.h"

/* The error of a projection or of a distance, as a part of the coordinates. */
#define ROUNDING 0x1p-46

/* A leaf, or a convex set as if it were a leaf of one primitive. */
typedef struct leaf_side {
    const fpki_operand *operand;
    fpki_leaf leaf;
    uint32_t vertices; /* a bit for each that counts */
    uint32_t first_id; /* the smallest of its primitives' */
    /* How far each vertex stays behind, along the last direction, from a plane through the origin.
     * The two sides measure it opposite ways, so the sum of two depths is a gap. */
    double depths[FPKI_MAX_LEAF_VERTICES];
    double least_depth;
} leaf_side;

FPKI_INLINE void start_side(const fpki_operand *operand, fpki_node_ref ref, leaf_side *side) {
    side->operand = operand;
    if (operand->mesh == NULL) {
        side->leaf = (fpki_leaf){.count = 1};
        side->vertices = side->first_id = 0;
        return;
    }
    side->leaf = fpki_mesh_leaf(operand->mesh, ref);
    side->vertices = fpki_leaf_live_vertices(side->leaf);
    side->first_id = fpki_leaf_first_id(side->leaf);
}

/* Returns whether primitives with at least this gap and these numbers could be the best. */
FPKI_INLINE bool can_win(const fpki_pair_search *search, double gap, uint32_t first_id,
                         uint32_t second_id) {
    const double magnitude = search->gaps.magnitude;
    const float t = gap > FPKI_CONTACT_GAP * magnitude ? (float)(gap - ROUNDING * magnitude) : 0;
    return fpki_pair_rank_wins(search->best,
                               (fpki_pair_rank){t, search->slot, {first_id, second_id}});
}

FPKI_INLINE void measure_depths(leaf_side *side, vec3d away) {
    const fpki_operand *operand = side->operand;
    if (operand->mesh == NULL) {
        const vec3d front = fpki_core_support(operand->set, vec3d_scale(away, -1));
        side->least_depth = vec3d_dot(front, away) - operand->set->radius;
        return;
    }
    const plane3d plane = fpki_plane_to_local(&operand->transform, (plane3d){away, 0});
    double least = INFINITY;
    for (uint32_t rest = side->vertices; rest != 0; rest &= rest - 1) {
        const uint32_t vertex = fpki_lowest_bit(rest);
        const double depth = plane3d_eval(plane, vec3d_from(fpki_leaf_vertex(side->leaf, vertex)));
        side->depths[vertex] = depth;
        least = fpki_min(depth, least);
    }
    side->least_depth = least;
}

/* `normal` points from the second side to the first, and is of unit length or zero. */
static bool can_win_along(const fpki_pair_search *search, leaf_side sides[2], vec3d normal) {
    measure_depths(&sides[0], normal);
    measure_depths(&sides[1], vec3d_scale(normal, -1));
    return can_win(search, sides[0].least_depth + sides[1].least_depth, sides[0].first_id,
                   sides[1].first_id);
}

/* Leaves the sides' depths measured along the direction that best separates their hulls. */
static FPKI_NOINLINE bool hulls_can_win(const fpki_pair_search *search, leaf_side sides[2]) {
    fpki_convex_set hulls[2];
    const fpki_convex_set *sets[2];
    for (size_t i = 0; i < 2; i++) {
        sets[i] = sides[i].operand->set;
        if (sides[i].operand->mesh != NULL) {
            fpki_leaf_hull(sides[i].leaf, &sides[i].operand->transform, &hulls[i]);
            sets[i] = &hulls[i];
        }
    }
    fpki_separation separation;
    return fpki_gjk_distance(sets[0], sets[1], fpki_pair_reach(search), &separation) &&
           can_win_along(search, sides, separation.normal);
}

/* Returns NULL if the primitive has no area, or if the planes leave nothing of it. */
FPKI_INLINE const fpki_convex_set *set_of(const leaf_side *side, uint32_t lane,
                                          fpki_primitive *primitive, fpki_convex_set *room) {
    if (side->operand->mesh == NULL) {
        *primitive = (fpki_primitive){.count = 0};
        return side->operand->set;
    }
    fpki_leaf_get_primitive(side->leaf, lane, primitive);
    return !fpki_primitive_is_culled(primitive, NULL) &&
                   fpki_operand_cut(side->operand, primitive, room)
               ? room
               : NULL;
}

static FPKI_NOINLINE void decide(fpki_pair_search *search, const leaf_side sides[2],
                                 uint32_t first_lane, uint32_t second_lane) {
    fpki_nearest_pair *best = search->best;
    fpki_primitive primitives[2];
    fpki_convex_set room[2];
    const fpki_convex_set *first = set_of(&sides[0], first_lane, &primitives[0], &room[0]);
    const fpki_convex_set *second = set_of(&sides[1], second_lane, &primitives[1], &room[1]);
    fpki_separation separation;
    if (first == NULL || second == NULL ||
        !fpki_gjk_distance(first, second, fpki_pair_max_distance(best), &separation)) {
        return;
    }
    const fpki_pair_rank rank = {
        (float)separation.distance, search->slot, {primitives[0].id, primitives[1].id}};
    if (fpki_pair_rank_wins(best, rank)) {
        best->rank = rank;
        best->is_found = true;
        best->separation = separation;
        memcpy(best->primitives, primitives, sizeof primitives);
        search->limit = best->takes_any ? FPKI_STOP : fpki_gap_limit(&search->gaps, rank.t);
    }
}

/* The primitives of one side that could win against some of the other side. */
typedef struct primitive_list {
    uint32_t lanes;
    uint32_t ids[FPKI_MAX_LEAF_PRIMITIVES];
    double depths[FPKI_MAX_LEAF_PRIMITIVES];
    fpki_bvh_node boxes[FPKI_MAX_LEAF_PRIMITIVES / FPKI_BVH_WIDTH];
} primitive_list;

static void list_primitives(const fpki_pair_search *search, const leaf_side sides[2], size_t index,
                            primitive_list *list) {
    const leaf_side *side = &sides[index];
    const leaf_side *other = &sides[1 - index];
    const fpki_operand *operand = side->operand;
    if (operand->mesh == NULL) {
        *list = (primitive_list){.lanes = 1, .depths = {side->least_depth}};
        fpki_set_child_aabb(&list->boxes[0], 0, fpki_aabb_from_box(&operand->box));
        return;
    }
    list->lanes = 0;
    for (uint32_t first = 0; first < side->leaf.count; first += FPKI_BVH_WIDTH) {
        fpki_bvh_node *node = &list->boxes[first / FPKI_BVH_WIDTH];
        const uint32_t lanes =
            fpki_leaf_to_node(operand->mesh, side->leaf, first, &(fpki_primitive_filter){0}, node);
        list->lanes |= fpki_operand_kept_lanes(operand, node, lanes) << first;
    }
    for (uint32_t rest = list->lanes; rest != 0; rest &= rest - 1) {
        const uint32_t lane = fpki_lowest_bit(rest);
        double depth = INFINITY;
        for (uint32_t corner = 0; corner < side->leaf.corner_count; corner++) {
            depth = fpki_min(side->depths[fpki_leaf_vertex_index(side->leaf, lane, corner)], depth);
        }
        uint32_t ids[2] = {other->first_id, other->first_id};
        ids[index] = list->ids[lane] = fpki_leaf_primitive_id(side->leaf, lane);
        list->depths[lane] = depth;
        list->lanes ^= (uint32_t)!can_win(search, depth + other->least_depth, ids[0], ids[1])
                       << lane;
    }
}

/* Removes and returns the lane of least depth, which is the likeliest to win. */
FPKI_INLINE uint32_t take_shallowest(const primitive_list *list, uint32_t *lanes) {
    uint32_t best = fpki_lowest_bit(*lanes);
    for (uint32_t rest = *lanes & (*lanes - 1); rest != 0; rest &= rest - 1) {
        const uint32_t lane = fpki_lowest_bit(rest);
        best = list->depths[lane] < list->depths[best] ? lane : best;
    }
    *lanes ^= 1U << best;
    return best;
}

/* Returns the second side's primitives whose AABBs are in reach of that of one of the first's. */
FPKI_INLINE uint32_t lanes_in_reach(const fpki_pair_search *search, const primitive_list lists[2],
                                    uint32_t lane) {
    const fpk_box box =
        fpki_child_box(&lists[0].boxes[lane / FPKI_BVH_WIDTH], lane % FPKI_BVH_WIDTH);
    fpki_projected_box projected;
    fpki_project_box(&search->gaps, 0, &box, &projected);
    uint32_t lanes = 0;
    for (uint32_t first = 0; lists[1].lanes >> first != 0; first += FPKI_BVH_WIDTH) {
        float keys[FPKI_BVH_WIDTH];
        lanes |=
            fpki_lanes_within(&search->gaps, &projected, &lists[1].boxes[first / FPKI_BVH_WIDTH],
                              lists[1].lanes >> first, search->limit, keys)
            << first;
    }
    return lanes;
}

/* World-space triangles, each made when it is first needed. The first side's come one at a time. */
typedef struct triangle_cache {
    uint32_t first_lane; /* UINT32_MAX for none */
    uint32_t second_lanes;
    fpki_triangle_planes first, seconds[FPKI_MAX_LEAF_PRIMITIVES];
} triangle_cache;

static void make_triangle(const leaf_side *side, uint32_t lane, fpki_triangle_planes *triangle) {
    for (uint32_t i = 0; i < 3; i++) {
        const fpk_vec3 corner = fpki_leaf_corner(side->leaf, lane, i);
        triangle->corners[i] = fpki_point_to_world(&side->operand->transform, vec3d_from(corner));
    }
    fpki_triangle_planes_finish(triangle);
}

/* Tries the planes of each of two triangles on the other. Returns true for other primitives. */
static bool triangles_can_win(const fpki_pair_search *search, const leaf_side sides[2],
                              uint32_t first_lane, uint32_t second_lane, triangle_cache *cache) {
    if (sides[0].leaf.corner_count != 3 || sides[1].leaf.corner_count != 3) {
        return true;
    }
    if (cache->first_lane != first_lane) {
        cache->first_lane = first_lane;
        make_triangle(&sides[0], first_lane, &cache->first);
    }
    fpki_triangle_planes *second = &cache->seconds[second_lane];
    if ((cache->second_lanes >> second_lane & 1) == 0) {
        cache->second_lanes |= 1U << second_lane;
        make_triangle(&sides[1], second_lane, second);
    }
    const uint32_t first_id = fpki_leaf_primitive_id(sides[0].leaf, first_lane);
    const uint32_t second_id = fpki_leaf_primitive_id(sides[1].leaf, second_lane);
    return can_win(search, fpki_triangle_gap(&cache->first, second->corners), first_id,
                   second_id) &&
           can_win(search, fpki_triangle_gap(second, cache->first.corners), first_id, second_id);
}

static FPKI_NOINLINE void search_primitives(fpki_pair_search *search, const leaf_side sides[2]) {
    triangle_cache triangles;
    triangles.first_lane = UINT32_MAX;
    triangles.second_lanes = 0;
    primitive_list lists[2];
    list_primitives(search, sides, 0, &lists[0]);
    list_primitives(search, sides, 1, &lists[1]);
    for (uint32_t firsts = lists[0].lanes; firsts != 0;) {
        const uint32_t i = take_shallowest(&lists[0], &firsts);
        const double depth = lists[0].depths[i];
        if (!can_win(search, depth + sides[1].least_depth, lists[0].ids[i], sides[1].first_id)) {
            continue;
        }
        for (uint32_t rest = lanes_in_reach(search, lists, i); rest != 0; rest &= rest - 1) {
            const uint32_t j = fpki_lowest_bit(rest);
            if (can_win(search, depth + lists[1].depths[j], lists[0].ids[i], lists[1].ids[j]) &&
                triangles_can_win(search, sides, i, j, &triangles)) {
                decide(search, sides, i, j);
            }
        }
    }
}

void fpki_search_leaf_pair(fpki_pair_search *search, const fpki_operand_part parts[2]) {
    const fpki_nearest_pair *best = search->best;
    leaf_side sides[2];
    start_side(search->operands[0], parts[0].ref, &sides[0]);
    start_side(search->operands[1], parts[1].ref, &sides[1]);
    if (!can_win(search, 0, sides[0].first_id, sides[1].first_id)) {
        return;
    }
    if (sides[0].operand->mesh == NULL && sides[1].operand->mesh == NULL) {
        decide(search, sides, 0, 0);
        return;
    }
    const bool has_normal = best->is_found && best->rank.t > 0;
    if ((!has_normal || can_win_along(search, sides, best->separation.normal)) &&
        hulls_can_win(search, sides)) {
        search_primitives(search, sides);
    }
}
