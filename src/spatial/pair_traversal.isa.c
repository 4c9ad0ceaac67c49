/* Each step opens the larger of two parts, and enters its children nearest first. It is recursive,
 * to the sum of the two depths, since a pair needs both its boxes and not only a reference. */
#include "spatial/pair_traversal.h"

#include "mesh/traverse.h"
#include "spatial/leaf_gap.h"
#include "spatial/leaf_pair.h"

typedef struct child_list {
    uint32_t count;
    uint8_t lanes[FPKI_WIDE_BVH_WIDTH]; /* the nearest first */
    float keys[FPKI_WIDE_BVH_WIDTH];    /* by lane */
} child_list;

static void list_children(const fpki_pair_search *search, uint32_t side, const fpki_bvh_node *node,
                          const fpk_box *other, child_list *children) {
    fpki_projected_box projected;
    fpki_project_box(&search->gaps, 1 - side, other, &projected);
    uint32_t lanes = 0;
    for (size_t half = 0; half < 2; half++) {
        const uint32_t kept = fpki_operand_kept_lanes(search->operands[side], &node[half],
                                                      fpki_occupied_lanes(&node[half]));
        if (kept != 0) {
            lanes |= fpki_lanes_within(&search->gaps, &projected, &node[half], kept, search->limit,
                                       children->keys + half * FPKI_BVH_WIDTH)
                     << half * FPKI_BVH_WIDTH;
        }
    }
    uint32_t count = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        uint32_t i = count++;
        for (; i > 0 && children->keys[children->lanes[i - 1]] > children->keys[lane]; i--) {
            children->lanes[i] = children->lanes[i - 1];
        }
        children->lanes[i] = (uint8_t)lane;
    }
    children->count = count;
}

/* Returns a measure of a part's size in the world, or -1 for a leaf, which cannot be opened. */
FPKI_INLINE float size_to_open(const fpki_gap_side *side, const fpki_operand_part *part) {
    const fpk_box *box = &part->box;
    return fpki_is_node(part->ref) ? side->errors[0] * (box->max.x - box->min.x) +
                                         side->errors[1] * (box->max.y - box->min.y) +
                                         side->errors[2] * (box->max.z - box->min.z)
                                   : -1;
}

/* After a contact the first operand's leaves are sought sooner, since their numbers prune. */
FPKI_INLINE uint32_t side_to_open(const fpki_pair_search *search,
                                  const fpki_operand_part parts[2]) {
    const float weight = search->best->is_found && search->best->rank.t == 0 ? 4 : 1;
    return size_to_open(&search->gaps.sides[1], &parts[1]) >
           weight * size_to_open(&search->gaps.sides[0], &parts[0]);
}

/* A solid that is stretched, sheared or cut may fill little of its box, so GJK has a say too. */
static FPKI_NOINLINE bool solid_reaches(const fpki_pair_search *search, uint32_t side,
                                        const fpk_box *box) {
    fpki_convex_set node;
    (void)fpki_convex_set_of_solid(&node, &(fpki_solid){.is_box = true, .box = *box},
                                   &search->operands[side]->transform);
    fpki_separation separation;
    return fpki_gjk_distance(&node, search->operands[1 - side]->set, fpki_pair_reach(search),
                             &separation);
}

/* Once a contact is found, only smaller numbers can win. */
FPKI_INLINE bool loses_every_tie(const fpki_pair_search *search, fpki_node_ref first) {
    const fpk_mesh *mesh = search->operands[0]->mesh;
    return search->best->rank.t == 0 && mesh != NULL && !fpki_is_node(first) &&
           !fpki_pair_rank_wins(
               search->best, (fpki_pair_rank){0,
                                              search->slot,
                                              {fpki_leaf_first_id(fpki_mesh_leaf(mesh, first))}});
}

static void descend(fpki_pair_search *search, const fpki_operand_part parts[2]) {
    if (loses_every_tie(search, parts[0].ref)) {
        return;
    }
    if (!fpki_is_node(parts[0].ref) && !fpki_is_node(parts[1].ref)) {
        if (!fpki_leaves_are_beyond(search, parts)) {
            fpki_search_leaf_pair(search, parts);
        }
        return;
    }
    const uint32_t side = side_to_open(search, parts);
    const fpki_convex_set *other = search->operands[1 - side]->set;
    if (other != NULL && other->polygon.count == 0 &&
        !solid_reaches(search, side, &parts[side].box)) {
        return;
    }
    const fpki_bvh_node *node =
        fpki_node_at(search->operands[side]->mesh->storage.bvh.nodes, parts[side].ref);
    child_list children;
    list_children(search, side, node, &parts[1 - side].box, &children);
    fpki_operand_part next[2] = {parts[0], parts[1]};
    for (uint32_t i = 0; i < children.count && children.keys[children.lanes[i]] < search->limit;
         i++) {
        const fpki_bvh_node *half = &node[children.lanes[i] / FPKI_BVH_WIDTH];
        const uint32_t lane = children.lanes[i] % FPKI_BVH_WIDTH;
        next[side] = (fpki_operand_part){half->children[lane], fpki_child_box(half, lane)};
        descend(search, next);
    }
}

static fpki_operand_part whole_of(const fpki_operand *operand) {
    return (fpki_operand_part){
        operand->mesh != NULL ? operand->mesh->storage.bvh.root : FPKI_LEAF_BIT, operand->box};
}

void fpki_find_nearest_pair(const fpki_operand *first, const fpki_operand *second, uint32_t slot,
                            fpki_nearest_pair *best) {
    fpki_pair_search search;
    search.operands[0] = first;
    search.operands[1] = second;
    search.slot = slot;
    search.best = best;
    fpki_gap_test_make(first, second, &search.gaps);
    search.limit = fpki_gap_limit(&search.gaps, best->rank.t);
    const fpki_operand_part parts[2] = {whole_of(first), whole_of(second)};
    descend(&search, parts);
}
