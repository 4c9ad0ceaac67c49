/* The planner of clusters on every ISA, with inputs that stress its depth limit and its sort. */
#include "bvh/dynamic_plan.h"

#include "support/expect.h"

#include <criterion/criterion.h>

typedef enum layout { SCATTERED, IDENTICAL, DOUBLING, ON_GROUND, LATTICE, LAYOUT_COUNT } layout;

static fpki_aabb aabb_of(layout kind, rng *random, uint32_t index) {
    fpk_vec3 center = kind == LATTICE ? rng_lattice_point(random, 3) : rng_point(random, 100);
    fpk_vec3 half = vec(0.5F, 0.5F, 0.5F);
    if (kind == IDENTICAL) {
        center = vec(1, 2, 3);
    } else if (kind == DOUBLING) {
        center = vec(ldexpf(1, (int)(index % 228) - 110), 0, 0);
        half = vec(0, 0, 0);
    } else if (kind == ON_GROUND && index == 0) {
        half = vec(1e6F, 0, 1e6F);
    }
    return fpki_aabb_from_box(&(fpk_box){vec_sub(center, half), vec_add(center, half)});
}

typedef struct plan_reader {
    const fpki_plan *plan;
    uint32_t node_count, prim_count;
    uint32_t first_depth; /* of the node that holds the primitive with ID 0 */
    uint32_t call_count;
    uint64_t order_hash;
} plan_reader;

static void read_subtree(plan_reader *reader, uint32_t depth) {
    ASSERT(depth <= reader->plan->max_depth && reader->node_count < reader->plan->node_count);
    const fpki_planned_node node = reader->plan->nodes[reader->node_count++];
    const uint32_t child_count = (uint32_t)node.leaf_count + node.inner_count;
    ASSERT(child_count <= FPKI_BVH_WIDTH && child_count > (reader->plan->count > 1));
    for (uint32_t i = 0; i < node.leaf_count; i++) {
        ASSERT(reader->prim_count < reader->plan->count);
        if (reader->plan->prims[reader->prim_count++].id == 0) {
            reader->first_depth = depth;
        }
    }
    for (uint32_t i = 0; i < node.inner_count; i++) {
        read_subtree(reader, depth + 1);
    }
}

/* Returns the totals of a plan that has passed its checks. */
static plan_reader checked_plan(fpki_plan plan, layout kind, int64_t steps) {
    fpki_prim_ref *given = test_array(plan.count, sizeof *given);
    plan.prims = test_array(plan.count, sizeof *plan.prims);
    plan.nodes = test_array(plan.count, sizeof *plan.nodes);
    void *scratch = test_array(fpki_planner()->scratch_size(plan.count), 1);
    memset(scratch, 0xFF, fpki_planner()->scratch_size(plan.count));
    rng random = {plan.count};
    for (uint32_t id = 0; id < plan.count; id++) {
        fpki_prim_ref_set(&given[id], aabb_of(kind, &random, id), id);
        plan.prims[id] = given[id];
    }

    plan_reader reader = {.plan = &plan, .call_count = 1};
    while (!fpki_planner()->plan(&plan, scratch, steps)) {
        reader.call_count++;
    }

    read_subtree(&reader, 1);
    ASSERT(reader.node_count == plan.node_count && reader.prim_count == plan.count);
    for (uint32_t i = 0; i < plan.count; i++) {
        const uint32_t id = plan.prims[i].id;
        ASSERT(id < plan.count && memcmp(&plan.prims[i], &given[id], sizeof *given) == 0);
        reader.order_hash = reader.order_hash * 31 + id;
        given[id].id = UINT32_MAX; /* a repeat of it then differs */
    }
    free(scratch);
    free(plan.nodes);
    free(plan.prims);
    free(given);
    reader.plan = NULL;
    return reader;
}

static void plan_each_input(uint32_t count, uint32_t max_depth) {
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        for (int i = 0; i < 2 * LAYOUT_COUNT; i++) {
            checked_plan((fpki_plan){.count = count, .max_depth = max_depth, .fills_nodes = i % 2},
                         (layout)(i / 2), INT64_MAX);
        }
    }
}

Test(planner, every_small_count_gives_a_valid_plan) {
    for (uint32_t count = 1; count <= 140; count++) {
        plan_each_input(count, count % 2 == 0 ? 5 : 9);
    }
}

Test(planner, the_depth_limit_holds_when_the_primitives_only_just_fit) {
    for (uint32_t depth = 1, full = FPKI_BVH_WIDTH; depth <= 4; depth++, full *= FPKI_BVH_WIDTH) {
        plan_each_input(full, depth);
        plan_each_input(full / 2 + 1, depth);
    }
}

Test(planner, nodes_are_nearly_full) {
    for (uint32_t count = 200; count <= 512; count += 13) {
        const fpki_plan plan = {.count = count, .max_depth = 5, .fills_nodes = true};
        cr_assert_leq(checked_plan(plan, SCATTERED, INT64_MAX).node_count, count / 7 + 4, "of %u",
                      count);
        cr_assert_leq(checked_plan(plan, IDENTICAL, INT64_MAX).node_count, count / 7 + 4, "of %u",
                      count);
    }
}

Test(planner, a_ground_plane_is_a_child_of_the_root) {
    for (int fills_nodes = 0; fills_nodes < 2; fills_nodes++) {
        const fpki_plan plan = {.count = 400, .max_depth = 5, .fills_nodes = fills_nodes};
        cr_assert_eq(checked_plan(plan, ON_GROUND, INT64_MAX).first_depth, 1);
    }
}

Test(planner, a_plan_made_in_steps_is_the_plan_made_at_once) {
    for (layout kind = SCATTERED; kind < LAYOUT_COUNT; kind++) {
        const fpki_plan plan = {.count = 700, .max_depth = 9};
        const plan_reader at_once = checked_plan(plan, kind, INT64_MAX);
        const plan_reader in_steps = checked_plan(plan, kind, 1000);
        cr_assert(at_once.call_count == 1 && in_steps.call_count > 20);
        cr_assert_eq(in_steps.node_count, at_once.node_count);
        cr_assert_eq(in_steps.order_hash, at_once.order_hash);
    }
}
