/* The dynamic BVH by itself. After each commit it must be valid, and hold exactly the AABBs and
 * layers of a plain array. */
#include "bvh/dynamic_bvh.h"
#include "bvh/dynamic_validate.h"

#include "support/expect.h"

#include <criterion/criterion.h>

enum { SLOTS = 6000 };

typedef struct fixture {
    fpki_dynamic_bvh bvh;
    counting_heap memory;
    rng random;
    fpki_location locations[SLOTS];
    fpk_vec3 centers[SLOTS];
    bool is_present[SLOTS];
} fixture;

static fixture *fixture_create(uint64_t seed) {
    fixture *self = test_array(1, sizeof *self);
    const fpk_allocator allocator = counting_allocator(&self->memory);
    fpki_dynamic_bvh_init(&self->bvh, &allocator, &(fpk_jobs){0});
    memset(self->locations, 0xFF, sizeof self->locations);
    self->bvh.locations = self->locations;
    self->random.state = seed;
    return self;
}

static void fixture_free(fixture *self) {
    fpki_dynamic_bvh_release(&self->bvh);
    cr_assert_eq(self->memory.live_blocks, 0);
    free(self);
}

static fpki_aabb aabb_at(fpk_vec3 center) {
    return fpki_aabb_from_box(
        &(fpk_box){vec_sub(center, vec(1, 1, 1)), vec_add(center, vec(1, 1, 1))});
}

static uint32_t id_of(uint32_t slot) {
    return fpki_proxy_id(slot, slot % 32);
}

/* Adds the proxy, or moves it if it is there already. */
static void place(fixture *self, uint32_t slot, fpk_vec3 center) {
    if (self->is_present[slot]) {
        fpki_dynamic_bvh_move(&self->bvh, slot, aabb_at(center));
    } else {
        ASSERT(fpki_reserve_pending(&self->bvh, 1));
        fpki_dynamic_bvh_add(&self->bvh, aabb_at(center), id_of(slot));
    }
    self->centers[slot] = center;
    self->is_present[slot] = true;
}

static void remove_if_present(fixture *self, uint32_t slot) {
    if (self->is_present[slot]) {
        fpki_dynamic_bvh_remove(&self->bvh, slot);
        self->is_present[slot] = false;
    }
}

static void assert_valid(const fixture *self) {
    ASSERT_PASSES(fpki_dynamic_bvh_validate(&self->bvh, SLOTS));
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        const fpki_location location = self->locations[slot];
        ASSERT(self->is_present[slot] == (location != FPKI_NO_LOCATION));
        if (self->is_present[slot]) {
            const fpki_bvh_node *node = &self->bvh.nodes[location / FPKI_BVH_WIDTH].node;
            const fpki_aabb stored = fpki_child_aabb(node, location % FPKI_BVH_WIDTH);
            const fpki_aabb given = aabb_at(self->centers[slot]);
            ASSERT(node->children[location % FPKI_BVH_WIDTH] == (FPKI_LEAF_BIT | id_of(slot)));
            ASSERT(fpki_aabb_contains(stored, given) && fpki_aabb_contains(given, stored));
            count++;
        }
    }
    ASSERT(count == self->bvh.count);
}

static void commit(fixture *self) {
    ASSERT(fpki_dynamic_bvh_commit(&self->bvh));
    assert_valid(self);
}

static void scatter_all(fixture *self) {
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        place(self, slot, rng_point(&self->random, 50));
    }
    commit(self);
}

static void jitter_all(fixture *self, float step) {
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        place(self, slot, vec_add(self->centers[slot], rng_point(&self->random, step)));
    }
}

Test(dynamic_bvh, random_edits_keep_it_valid) {
    fixture *self = fixture_create(1);
    commit(self);
    for (uint32_t frame = 0; frame < 300; frame++) {
        for (uint32_t edits = 1U << frame % 12; edits > 0; edits--) {
            const uint32_t slot = rng_below(&self->random, SLOTS);
            const uint32_t kind = rng_below(&self->random, 4);
            if (kind == 0) {
                remove_if_present(self, slot);
            } else if (kind == 1 || !self->is_present[slot]) {
                place(self, slot, rng_point(&self->random, 50));
            } else {
                place(self, slot, vec_add(self->centers[slot], rng_point(&self->random, 1)));
            }
        }
        commit(self);
    }
    fixture_free(self);
}

Test(dynamic_bvh, it_fills_in_sorted_order_and_empties_again) {
    fixture *self = fixture_create(2);
    for (uint32_t step = 0; step < 2 * SLOTS; step++) {
        if (step < SLOTS) {
            place(self, step, vec((float)step * 3, 0, 0));
        } else {
            remove_if_present(self, step - SLOTS);
        }
        ASSERT(fpki_dynamic_bvh_commit(&self->bvh));
        if (step % 37 == 0) {
            assert_valid(self);
        }
    }
    assert_valid(self);
    cr_assert(self->bvh.committed.root == FPKI_EMPTY_REF && self->bvh.node_count == 0);
    fixture_free(self);
}

Test(dynamic_bvh, proxies_may_all_lie_on_one_point) {
    fixture *self = fixture_create(3);
    scatter_all(self);
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        place(self, slot, vec(1, 2, 3));
        if (slot % 100 == 99) {
            commit(self);
        }
    }
    scatter_all(self);
    fixture_free(self);
}

Test(dynamic_bvh, drifting_proxies_get_new_cells) {
    fixture *self = fixture_create(4);
    scatter_all(self);
    bool has_retired_clusters = false;
    for (uint32_t frame = 0; frame < 60; frame++) {
        for (uint32_t slot = 0; slot < SLOTS; slot++) {
            place(self, slot, vec_add(self->centers[slot], vec((float)(slot % 5), 0, 0)));
        }
        commit(self);
        has_retired_clusters |= self->bvh.retired_count > 0;
    }
    cr_assert(has_retired_clusters);
    fixture_free(self);
}

Test(dynamic_bvh, a_repair_that_runs_out_of_memory_leaves_it_valid) {
    fixture *self = fixture_create(5);
    scatter_all(self);
    size_t failed_commits = 0;
    for (uint32_t round = 0; round < 40; round++) {
        self->memory.fail_at = 0;
        jitter_all(self, 4);
        commit(self);
        self->memory.keep_failing = round % 2 == 0;
        for (uint32_t idle = 0; idle < 30; idle++) {
            self->memory.fail_at = self->memory.calls + 1 + rng_below(&self->random, 5);
            failed_commits += !fpki_dynamic_bvh_commit(&self->bvh);
            assert_valid(self);
        }
    }
    cr_assert_gt(failed_commits, 40);
    fixture_free(self);
}
