/* Rays that have nothing in common, several at a time.
 *
 * Alone, such a ray waits for memory and for mispredicted branches. Here each takes one step,
 * prefetches what it needs next, and joins the queue for that kind of step, with no branch. While
 * its data comes, the others take theirs. */
#include "kernels/visit.h"

enum { WAVE_SIZE = 16 };

typedef enum stage { AT_NODE, AT_LEAF, AT_MESH_END, AT_OBJECT, AT_END, AT_HIT, STAGE_COUNT } stage;

typedef struct runner {
    fpki_walk *walk; /* the scene's or the visit's */
    fpki_link link;
    uint32_t slot;
    uint32_t lanes; /* that passed the leaf's filter */
    /* A leaf's data is at leaf_base + (link >> leaf_shift & leaf_mask) * leaf_stride. */
    const char *leaf_base;
    uint32_t leaf_shift, leaf_mask, leaf_stride;
    uint32_t leaf_stage;
    fpki_local_ray ray;
    fpki_search search;
    fpki_visit visit;
    fpki_walk scene_walk;
} runner;

typedef struct wave {
    const fpki_request *request;
    fpk_hit *hits;
    uint32_t next_ray, end;
    uint32_t running;
    bool all_valid;
    uint32_t counts[STAGE_COUNT];
    runner *queues[STAGE_COUNT][WAVE_SIZE + 1];
} wave;

FPKI_INLINE void enqueue(wave *state, runner *ray, uint32_t next) {
    state->queues[next][state->counts[next]++] = ray;
}

FPKI_INLINE void go_to(wave *state, runner *ray, fpki_link link) {
    const uint32_t leaf_mask = 0 - (link >> 31);
    const uintptr_t node = (uintptr_t)ray->walk->nodes + (uintptr_t)link * FPKI_LINK_UNIT;
    const uintptr_t leaf = (uintptr_t)ray->leaf_base +
                           (uintptr_t)(link >> ray->leaf_shift & ray->leaf_mask) * ray->leaf_stride;
    const uintptr_t data = node ^ ((node ^ leaf) & (0 - (uintptr_t)(link >> 31)));
    for (uintptr_t offset = 0; offset < 256; offset += 64) {
        fpki_prefetch((const void *)(data + offset)); /* NOLINT(performance-no-int-to-ptr) */
    }
    ray->link = link;
    enqueue(state, ray, (ray->leaf_stage + (link == FPKI_NO_LINK)) & leaf_mask);
}

FPKI_INLINE void go_on(wave *state, runner *ray) {
    go_to(state, ray, fpki_walk_pop(ray->walk));
}

FPKI_INLINE void switch_to_mesh(runner *ray) {
    ray->walk = &ray->visit.walk;
    ray->leaf_base = (const char *)ray->visit.leaves;
    ray->leaf_shift = 3;
    ray->leaf_mask = ~FPKI_LEAF >> 3;
    ray->leaf_stride = (uint32_t)(fpki_leaf_rows(3) * sizeof(float));
    ray->leaf_stage = AT_LEAF;
}

FPKI_INLINE void switch_to_scene(const wave *state, runner *ray) {
    ray->walk = &ray->scene_walk;
    ray->leaf_base = (const char *)state->request->scene->objects;
    ray->leaf_shift = 0;
    ray->leaf_mask = fpki_id_slot(UINT32_MAX);
    ray->leaf_stride = sizeof(fpki_object);
    ray->leaf_stage = AT_OBJECT;
}

/* Gives the runner the next valid ray, or retires it. */
FPKI_INLINE void start_ray(wave *state, runner *ray) {
    const fpki_request *request = state->request;
    while (state->next_ray < state->end && !fpki_ray_is_valid(&request->rays[state->next_ray])) {
        memset(&state->hits[state->next_ray++], 0, sizeof(fpk_hit));
        state->all_valid = false;
    }
    if (state->next_ray == state->end) {
        state->running--;
        return;
    }
    const fpk_ray *source = &request->rays[state->next_ray++];
    fpki_search_start(&ray->search, request, source);
    if (request->scene != NULL) {
        const fpki_tree *tree = &request->scene->trees[FPKI_PLAIN].tree;
        fpki_enter_scene(&ray->scene_walk, &ray->search, tree);
        switch_to_scene(state, ray);
        ray->link = tree->root;
    } else {
        const fpki_tree *tree = &request->mesh->geometry.tree;
        const fpki_float_ray rough = fpki_float_ray_of(source, tree);
        fpki_enter_mesh(&ray->visit, request->mesh, &rough, ray->search.range);
        switch_to_mesh(ray);
        ray->ray = fpki_local_ray_from(source);
        ray->slot = 0;
        ray->link = tree->root;
    }
    enqueue(state, ray, AT_NODE);
}

FPKI_INLINE void step_node(wave *state, runner *ray) {
    const fpki_node *node = fpki_node_at(ray->walk->nodes, ray->link);
    fpki_walk_push(ray->walk, node, fpki_walk_test(ray->walk, node));
    go_on(state, ray);
}

FPKI_INLINE void step_leaf(wave *state, runner *ray) {
    ray->lanes = fpki_visit_filter(&ray->visit, fpki_leaf_at(ray->visit.leaves, 3, ray->link));
    if (ray->lanes != 0) {
        enqueue(state, ray, AT_HIT);
    } else {
        go_on(state, ray);
    }
}

FPKI_INLINE void step_hit(wave *state, runner *ray) {
    const fpki_leaf leaf = fpki_leaf_at(ray->visit.leaves, 3, ray->link);
    if (fpki_leaf_confirm(&ray->search, &ray->ray, leaf, ray->lanes, ray->slot)) {
        fpki_walk_shorten(&ray->visit.walk, ray->search.range.max);
        if (state->request->scene != NULL) {
            fpki_walk_shorten(&ray->scene_walk, ray->search.range.max);
            fpki_prefetch(&state->request->scene->details[ray->slot]);
        }
    }
    go_on(state, ray);
}

FPKI_INLINE void step_object(wave *state, runner *ray) {
    ray->slot = fpki_id_slot(ray->link);
    fpki_inverse inverse;
    if (!fpki_enter_object(state->request, ray->slot, &inverse)) {
        go_on(state, ray);
        return;
    }
    ray->ray = fpki_inverse_ray(&inverse, ray->search.ray);
    const fpk_mesh *mesh = state->request->scene->objects[ray->slot].mesh;
    if (mesh == NULL) {
        if (fpki_search_convex(&ray->search, &ray->ray, ray->slot)) {
            fpki_walk_shorten(&ray->scene_walk, ray->search.range.max);
        }
        go_on(state, ray);
        return;
    }
    const fpki_float_ray rough = fpki_float_ray_near(&ray->ray, &mesh->geometry.tree);
    fpki_enter_mesh(&ray->visit, mesh, &rough, ray->search.range);
    switch_to_mesh(ray);
    go_to(state, ray, mesh->geometry.tree.root);
}

FPKI_INLINE void step_end(wave *state, runner *ray) {
    fpki_search_finish(&ray->search, &state->hits[ray->search.ray - state->request->rays]);
    start_ray(state, ray);
}

FPKI_INLINE void step_mesh_end(wave *state, runner *ray) {
    switch_to_scene(state, ray);
    go_on(state, ray);
}

/* A runner that stays in the stage rejoins the queue at or before its old place. */
FPKI_INLINE void run_stage(wave *state, stage current, void (*step)(wave *state, runner *ray)) {
    const uint32_t count = state->counts[current];
    state->counts[current] = 0;
    for (uint32_t i = 0; i < count; i++) {
        step(state, state->queues[current][i]);
    }
}

bool fpki_trace_wave(const fpki_request *request, uint32_t begin, uint32_t end, fpk_hit *hits) {
    runner runners[WAVE_SIZE];
    wave state = {request, hits, begin, end, WAVE_SIZE, true, {0}, {{NULL}}};
    for (size_t i = 0; i < WAVE_SIZE; i++) {
        start_ray(&state, &runners[i]);
    }
    while (state.running > 0) {
        run_stage(&state, AT_NODE, step_node);
        run_stage(&state, AT_LEAF, step_leaf);
        run_stage(&state, AT_HIT, step_hit);
        if (request->scene != NULL) {
            run_stage(&state, AT_MESH_END, step_mesh_end);
            run_stage(&state, AT_OBJECT, step_object);
            run_stage(&state, AT_END, step_end);
        } else {
            run_stage(&state, AT_MESH_END, step_end);
        }
    }
    return state.all_valid;
}
