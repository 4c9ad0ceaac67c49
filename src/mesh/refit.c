#include "mesh/refit.h"

#include "core/jobs.h"
#include "mesh/lanes.h"
#include "mesh/leaf_edit.h"
#include "mesh/wear.h"

/* Jobs share the subtrees of the nodes at this depth, where the root's is 0. */
enum { JOB_DEPTH = 2, MAX_JOB_ROOTS = FPKI_WIDE_BVH_WIDTH * FPKI_WIDE_BVH_WIDTH };
enum { PRIMITIVES_PER_JOB = 8192 };

/* The factors by which an AABB's size must grow for its leaves to be searched for strays. */
#define STRAY_LEAF_GROWTH 1.5F
#define STRAY_NODE_GROWTH 1.25F
#define DRIFT_GROWTH 1.01F

/* Brings up to date a node whose children's AABBs and states are, and its AABB in its parent. */
static void finish_node(fpk_mesh *mesh, uint32_t index) {
    fpki_count_children(mesh, index);
    const fpki_aabb bounds = fpki_wear_update(mesh, index);
    if (index != 0) {
        const uint32_t location = mesh->deformation->states[index].parent;
        fpki_set_lane_aabb(&mesh->storage.nodes[location / FPKI_WIDE_BVH_WIDTH],
                           location % FPKI_WIDE_BVH_WIDTH, bounds);
    }
}

void fpki_refit_path(fpk_mesh *mesh, uint32_t index) {
    for (; index != 0; index = fpki_parent_node(mesh, index)) {
        finish_node(mesh, index);
    }
    finish_node(mesh, 0);
}

static void finish_refit(fpk_mesh *mesh) {
    mesh->storage.count = mesh->deformation->states[0].count;
    fpki_wear_follow_mesh_size(mesh);
}

/* ---- Every vertex. The order is depth first, in which neighbouring leaves read the same vertices
 * and mostly follow one another in memory, whatever repairs have done to the nodes' order. */

typedef struct refit_job {
    fpk_mesh *mesh;
    const fpki_mesh_source *source;
    uint32_t roots[MAX_JOB_ROOTS];
    uint32_t root_count;
} refit_job;

/* Refits the subtree's nodes that are fewer than `levels` down. The others must have been. */
static void refit_subtree(fpk_mesh *mesh, const fpki_mesh_source *source, uint32_t index,
                          uint32_t levels) {
    fpki_wide_node *node = &mesh->storage.nodes[index];
    const uint32_t node_lanes = levels > 1 ? fpki_node_lanes(node) : 0;
    for (uint32_t lanes = node_lanes; lanes != 0; lanes &= lanes - 1) {
        const uint32_t child = fpki_lane_node(node, fpki_lowest_bit(lanes));
        fpki_prefetch_bytes(&mesh->storage.nodes[child], sizeof *node);
        fpki_prefetch_bytes(&mesh->deformation->states[child], sizeof(fpki_mesh_node_state));
    }
    mesh->deformation->states[index].leaves_count = (uint16_t)fpki_refit_leaves(mesh, node, source);
    fpki_wear_sample(mesh, index);
    for (uint32_t lanes = node_lanes; lanes != 0; lanes &= lanes - 1) {
        refit_subtree(mesh, source, fpki_lane_node(node, fpki_lowest_bit(lanes)), levels - 1);
    }
    finish_node(mesh, index);
}

static void list_job_roots(refit_job *job, uint32_t index, uint32_t depth) {
    if (depth == JOB_DEPTH) {
        job->roots[job->root_count++] = index;
        return;
    }
    const fpki_wide_node *node = &job->mesh->storage.nodes[index];
    for (uint32_t lanes = fpki_node_lanes(node); lanes != 0; lanes &= lanes - 1) {
        list_job_roots(job, fpki_lane_node(node, fpki_lowest_bit(lanes)), depth + 1);
    }
}

static void refit_job_roots(void *data, uint32_t begin, uint32_t end) {
    const refit_job *job = data;
    for (uint32_t i = begin; i < end; i++) {
        refit_subtree(job->mesh, job->source, job->roots[i], FPKI_WIDE_BVH_MAX_DEPTH);
    }
}

void fpki_mesh_refit(fpk_mesh *mesh, const fpki_mesh_source *source) {
    refit_job job = {.mesh = mesh, .source = source};
    list_job_roots(&job, 0, 0);
    const uint32_t grain = 1 + job.root_count * PRIMITIVES_PER_JOB / mesh->primitive_count;
    fpki_for_ranges(&mesh->jobs, job.root_count, grain, refit_job_roots, &job);
    refit_subtree(mesh, source, 0, JOB_DEPTH);
    finish_refit(mesh);
}

/* ---- Some vertices. */

/* Marks the lanes on the path from a leaf to the root. */
FPKI_INLINE void mark_moved(fpki_mesh_node_state *states, uint32_t location) {
    for (;; location = states[location / FPKI_WIDE_BVH_WIDTH].parent) {
        fpki_mesh_node_state *state = &states[location / FPKI_WIDE_BVH_WIDTH];
        const uint32_t before = state->moved_lanes;
        state->moved_lanes = (uint16_t)(before | 1U << location % FPKI_WIDE_BVH_WIDTH);
        if (before != 0 || state == states) {
            return;
        }
    }
}

FPKI_INLINE void move_in_leaf(fpk_mesh *mesh, uint32_t location, uint32_t number, f32x4 position) {
    fpki_leaf_move_vertex(mesh, fpki_location_ref(mesh, location), number, position);
    mark_moved(mesh->deformation->states, location);
}

static void move_vertex(fpk_mesh *mesh, uint32_t number, f32x4 position) {
    const fpki_deformation *data = mesh->deformation;
    if (data->users == NULL) {
        move_in_leaf(mesh, data->locations[number / mesh->corner_count], number, position);
        return;
    }
    uint32_t last = UINT32_MAX;
    for (uint32_t i = data->first_users[number]; i < data->first_users[number + 1]; i++) {
        const uint32_t location = data->locations[data->users[i]];
        if (location != last) {
            move_in_leaf(mesh, location, number, position);
        }
        last = location;
    }
}

/* An AABB before and after a refit. */
typedef struct change {
    fpki_aabb old, now;
} change;

FPKI_INLINE bool has_grown(fpki_aabb old, fpki_aabb now, float factor) {
    return fpki_aabb_extent_sum(now) > factor * fpki_aabb_extent_sum(old);
}

/* A leaf may hold a stray if it was torn apart, or jumped away from its node's other leaves. Loose
 * parts may also drift out of a node by small steps. A node that moves as a whole does not grow,
 * and is left to a regroup. */
static bool may_hold_stray(const fpk_mesh *mesh, change leaf, change node) {
    if (has_grown(leaf.old, leaf.now, STRAY_LEAF_GROWTH) && fpki_aabb_extent_sum(leaf.old) >= 0) {
        return true;
    }
    const bool is_alone = fpki_aabb_contains(leaf.now, node.now);
    if ((is_alone || has_grown(node.old, node.now, STRAY_NODE_GROWTH)) &&
        has_grown(leaf.old, f32x8_max(leaf.old, leaf.now), STRAY_LEAF_GROWTH)) {
        return true;
    }
    return !fpki_mesh_is_surface(mesh) && has_grown(node.old, node.now, DRIFT_GROWTH) &&
           !fpki_aabb_contains(node.old, leaf.now);
}

/* Returns whether it left any of the leaves with its old AABB, for a stray. */
static bool refit_moved_leaves(fpk_mesh *mesh, uint32_t index, uint32_t moved, bool omits_strays) {
    fpki_wide_node *node = &mesh->storage.nodes[index];
    fpki_mesh_node_state *state = &mesh->deformation->states[index];
    const fpki_wide_node old = *node;
    for (uint32_t lanes = moved; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const fpki_node_ref ref = fpki_lane_ref(node, lane);
        const uint32_t others = state->leaves_count - fpki_mesh_leaf(mesh, ref).count;
        fpki_set_lane_aabb(node, lane, fpki_leaf_settle(mesh, &mesh->storage, ref));
        state->leaves_count = (uint16_t)(others + fpki_mesh_leaf(mesh, ref).count);
    }
    const change whole = {fpki_wide_node_aabb(&old), fpki_wide_node_aabb(node)};
    bool has_strays = false;
    for (uint32_t lanes = omits_strays ? moved : 0; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const change leaf = {fpki_lane_aabb(&old, lane), fpki_lane_aabb(node, lane)};
        if (may_hold_stray(mesh, leaf, whole)) {
            fpki_set_lane_aabb(node, lane, leaf.old);
            has_strays = true;
        }
    }
    return has_strays;
}

static bool refit_moved(fpk_mesh *mesh, uint32_t index, bool omits_strays) {
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    const uint32_t moved = mesh->deformation->states[index].moved_lanes;
    mesh->deformation->states[index].moved_lanes = 0;
    const uint32_t moved_leaves = moved & ~fpki_node_lanes(node);
    bool has_strays =
        moved_leaves != 0 && refit_moved_leaves(mesh, index, moved_leaves, omits_strays);
    for (uint32_t lanes = moved ^ moved_leaves; lanes != 0; lanes &= lanes - 1) {
        has_strays |= refit_moved(mesh, fpki_lane_node(node, fpki_lowest_bit(lanes)), omits_strays);
    }
    fpki_wear_sample(mesh, index);
    finish_node(mesh, index);
    return has_strays;
}

bool fpki_mesh_refit_vertices(fpk_mesh *mesh, const uint32_t *numbers, size_t count,
                              const fpki_mesh_source *moved, bool omits_strays) {
    for (size_t i = 0; i < count; i++) {
        move_vertex(mesh, numbers[i], f32x4_load3(moved->positions + i * moved->stride));
    }
    const bool has_strays = refit_moved(mesh, 0, omits_strays);
    finish_refit(mesh);
    return has_strays;
}
