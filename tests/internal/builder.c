/* The SAH builder on every ISA, with inputs that stress its depth limit and its node budget. */
#include "bvh/build.h"
#include "bvh/validate.h"

#include "support/expect.h"
#include "support/jobs.h"

#include <criterion/criterion.h>

typedef fpk_box box_source(rng *random, uint32_t index);

static fpk_box box_around(fpk_vec3 center, float half) {
    return (fpk_box){vec_sub(center, vec(half, half, half)),
                     vec_add(center, vec(half, half, half))};
}

static fpk_box scattered(rng *random, uint32_t index) {
    (void)index;
    const fpk_vec3 center = rng_point(random, 100);
    return box_around(center, rng_range(random, 0, 2));
}

static fpk_box identical(rng *random, uint32_t index) {
    (void)random;
    (void)index;
    return box_around(vec(1, 2, 3), 1);
}

/* The SAH peels one box off such a row at each split, which makes the deepest tree. */
static fpk_box doubling(rng *random, uint32_t index) {
    (void)random;
    return box_around(vec(ldexpf(1, (int)(index % 220) - 110), 0, 0), 0);
}

static fpk_box on_a_ground_plane(rng *random, uint32_t index) {
    return index == 0 ? (fpk_box){{-1e6F, -101, -1e6F}, {1e6F, -101, 1e6F}}
                      : scattered(random, index);
}

typedef struct build_case {
    fpki_bvh_build_desc desc;
    fpk_box *boxes; /* by ID */
    bool *seen;
    uint32_t seen_count;
} build_case;

static const char *check_id(build_case *build, uint32_t id, fpki_aabb leaf_bounds) {
    if (id >= build->desc.count || build->seen[id]) {
        return "an ID is unknown or repeated";
    }
    build->seen[id] = true;
    build->seen_count++;
    return fpki_aabb_contains(leaf_bounds, fpki_aabb_from_box(&build->boxes[id]))
               ? NULL
               : "a primitive is outside its leaf";
}

static const char *check_child(void *context, const fpki_bvh_node *node, uint32_t lane) {
    build_case *build = context;
    const fpki_node_ref ref = node->children[lane];
    if (fpki_is_node(ref)) {
        return fpki_node_at(build->desc.nodes, ref) > node ? NULL : "a node is before its parent";
    }
    if (build->desc.leaf_kind == FPKI_LEAF_SINGLE) {
        return check_id(build, ref & ~FPKI_LEAF_BIT, fpki_child_aabb(node, lane));
    }
    const char *fault = NULL;
    for (uint32_t i = 0; i < fpki_range_leaf_count(ref) && fault == NULL; i++) {
        fault = check_id(build, build->desc.prims[fpki_range_leaf_first(ref) + i].id,
                         fpki_child_aabb(node, lane));
    }
    return fault;
}

static void build_and_validate(fpki_bvh_build_desc desc, box_source *source) {
    const size_t max_nodes = fpki_bvh_max_nodes(desc.count, desc.leaf_kind);
    desc.prims = test_array(desc.count, sizeof *desc.prims);
    desc.nodes = test_array(max_nodes, sizeof *desc.nodes);
    build_case build = {desc, test_array(desc.count, sizeof(fpk_box)),
                        test_array(desc.count, sizeof(bool)), 0};
    rng random = {desc.count};
    for (uint32_t id = 0; id < desc.count; id++) {
        build.boxes[id] = source(&random, id);
        fpki_prim_ref_set(&desc.prims[id], fpki_aabb_from_box(&build.boxes[id]), id);
    }

    const uint32_t node_count = fpki_builder()->build(&desc);

    cr_assert_leq(node_count, max_nodes);
    const fpki_bvh bvh = fpki_bvh_make(desc.nodes, 0);
    ASSERT_PASSES(fpki_bvh_validate(&bvh, &(fpki_bvh_validation){.node_size = sizeof *desc.nodes,
                                                                 .array_length = node_count,
                                                                 .node_count = node_count,
                                                                 .max_depth = desc.max_depth,
                                                                 .check_child = check_child,
                                                                 .context = &build}));
    cr_assert_eq(build.seen_count, desc.count);
    free(build.boxes);
    free(build.seen);
    free(desc.prims);
    free(desc.nodes);
}

static void build_each_input(fpki_bvh_build_desc desc) {
    box_source *const sources[] = {scattered, identical, doubling, on_a_ground_plane};
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        for (size_t i = 0; i < COUNT_OF(sources); i++) {
            desc.leaf_kind = FPKI_LEAF_RANGE;
            build_and_validate(desc, sources[i]);
            desc.leaf_kind = FPKI_LEAF_SINGLE;
            build_and_validate(desc, sources[i]);
        }
    }
}

Test(builder, every_small_count_gives_a_valid_bvh) {
    for (uint32_t count = 1; count <= 150; count++) {
        build_each_input((fpki_bvh_build_desc){.count = count, .max_depth = FPKI_BVH_MAX_DEPTH});
    }
}

Test(builder, the_depth_limit_holds_when_the_primitives_only_just_fit) {
    for (uint32_t depth = 1, full = FPKI_BVH_WIDTH; depth <= 4; depth++, full *= FPKI_BVH_WIDTH) {
        build_each_input((fpki_bvh_build_desc){.count = full, .max_depth = depth});
        build_each_input((fpki_bvh_build_desc){.count = full / 2 + 1, .max_depth = depth});
    }
}

Test(builder, jobs_in_any_order_give_a_valid_bvh) {
    job_shuffler workers = {0};
    build_each_input((fpki_bvh_build_desc){
        .count = 40000, .max_depth = FPKI_BVH_MAX_DEPTH, .jobs = shuffled_jobs(&workers, 4)});
    cr_assert_gt(workers.tasks, 0);
}
