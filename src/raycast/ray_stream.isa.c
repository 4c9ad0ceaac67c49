/* Rays that have nothing in common, several at a time.
 *
 * Alone, such a ray waits for memory and for mispredicted branches. Here each takes one step,
 * prefetches what it needs next, and joins the queue for that kind of step, with no branch. While
 * its data comes, the others take theirs. */
#include "raycast/visit.h"

enum { WAVE_SIZE = 16 };

typedef enum stage { AT_NODE, AT_LEAF, AT_MESH_END, AT_OBJECT, AT_END, AT_HIT, STAGE_COUNT } stage;

typedef struct runner {
    fpki_fine_ray ray; /* in the target's space */
    fpki_search search;
    fpki_walk *walk; /* the scene's or the visit's */
    fpki_walk scene_walk;
    fpki_target target;
    fpki_visit visit;
    fpki_link link;
    uint32_t lanes; /* that passed the leaf's filter */
    stage leaf_stage;
    fpki_stack mesh_stack, scene_stack;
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
    fpki_map_prefetch(&ray->walk->map, link);
    ray->link = link;
    enqueue(state, ray, (ray->leaf_stage + (link == FPKI_NO_LINK)) & leaf_mask);
}

FPKI_INLINE void go_on(wave *state, runner *ray) {
    go_to(state, ray, fpki_walk_pop(ray->walk));
}

FPKI_INLINE void enter_mesh(runner *ray, const fpki_float_ray *rough) {
    fpki_enter_mesh(&ray->visit, &ray->mesh_stack, ray->target.mesh, rough, ray->search.range);
    ray->walk = &ray->visit.walk;
    ray->leaf_stage = AT_LEAF;
}

FPKI_INLINE void switch_to_scene(runner *ray) {
    ray->walk = &ray->scene_walk;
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
        fpki_enter_scene(&ray->scene_walk, &ray->scene_stack, &ray->search, tree);
        switch_to_scene(ray);
        ray->link = tree->root;
    } else {
        const fpki_tree *tree = &request->mesh->geometry.tree;
        const fpki_float_ray rough = fpki_float_ray_of(source, tree);
        fpki_target_mesh(&ray->target, request);
        ray->ray = fpki_fine_ray_from(source);
        enter_mesh(ray, &rough);
        ray->link = tree->root;
    }
    enqueue(state, ray, AT_NODE);
}

FPKI_INLINE void step_node(wave *state, runner *ray) {
    const fpki_node *node = fpki_node_at(ray->walk->map.nodes, ray->link);
    fpki_walk_push(ray->walk, node, fpki_walk_test(ray->walk, node));
    go_on(state, ray);
}

FPKI_INLINE void step_leaf(wave *state, runner *ray) {
    ray->lanes = fpki_visit_filter(&ray->visit, fpki_visit_leaf(&ray->visit, ray->link));
    if (ray->lanes != 0) {
        enqueue(state, ray, AT_HIT);
    } else {
        go_on(state, ray);
    }
}

FPKI_INLINE void step_hit(wave *state, runner *ray) {
    const fpki_leaf leaf = fpki_visit_leaf(&ray->visit, ray->link);
    if (fpki_leaf_confirm(&ray->search, &ray->target, &ray->ray, leaf, ray->lanes, FPKI_NEAREST)) {
        fpki_walk_shorten(&ray->visit.walk, ray->search.range.max);
        if (state->request->scene != NULL) {
            fpki_walk_shorten(&ray->scene_walk, ray->search.range.max);
        }
    }
    go_on(state, ray);
}

FPKI_INLINE void step_object(wave *state, runner *ray) {
    if (!fpki_target_object(&ray->target, state->request, fpki_id_slot(ray->link))) {
        go_on(state, ray);
        return;
    }
    const fpk_mesh *mesh = ray->target.mesh;
    if (mesh == NULL) {
        if (fpki_search_convex(&ray->search, &ray->target)) {
            fpki_walk_shorten(&ray->scene_walk, ray->search.range.max);
        }
        go_on(state, ray);
        return;
    }
    ray->ray = fpki_target_ray(&ray->target, ray->search.ray);
    const fpki_float_ray rough = fpki_float_ray_near(ray->ray, &mesh->geometry.tree);
    enter_mesh(ray, &rough);
    go_to(state, ray, mesh->geometry.tree.root);
}

FPKI_INLINE void step_end(wave *state, runner *ray) {
    fpki_search_finish(&ray->search, &state->hits[ray->search.ray - state->request->rays]);
    start_ray(state, ray);
}

FPKI_INLINE void step_mesh_end(wave *state, runner *ray) {
    switch_to_scene(ray);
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
