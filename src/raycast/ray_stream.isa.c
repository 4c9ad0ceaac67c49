/* Rays that have nothing in common, several at a time.
 *
 * Alone, such a ray waits for memory and for mispredicted branches. Here each takes one step,
 * prefetches what it needs next, and joins the queue for that kind of step, with no branch. While
 * its data comes, the others take theirs. */
#include "raycast/visit.h"

enum { WAVE_SIZE = 16 };

typedef enum stream_step {
    AT_NODE,
    AT_LEAF,
    AT_MESH_END,
    AT_OBJECT,
    AT_END,
    AT_HIT,
    STAGE_COUNT
} stream_step;

typedef struct runner {
    fpki_ray_f64 ray; /* in the target's space */
    fpki_ray_search search;
    fpki_ray_traversal *traversal; /* the scene's or the visit's */
    fpki_ray_traversal scene_traversal;
    fpki_ray_instance target;
    fpki_mesh_ray_traversal visit;
    fpki_node_ref ref;
    uint32_t lanes; /* that passed the leaf's filter */
    stream_step leaf_stage;
    fpki_ray_stack mesh_stack, scene_stack;
} runner;

typedef struct wave {
    const fpki_ray_request *request;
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

FPKI_INLINE void go_to(wave *state, runner *ray, fpki_node_ref ref) {
    const uint32_t leaf_mask = 0 - (ref >> 31);
    fpki_prefetch_child(&ray->traversal->map, ref);
    ray->ref = ref;
    enqueue(state, ray, (ray->leaf_stage + (ref == FPKI_EMPTY_REF)) & leaf_mask);
}

FPKI_INLINE void go_on(wave *state, runner *ray) {
    go_to(state, ray, fpki_ray_pop(ray->traversal));
}

FPKI_INLINE void enter_mesh(runner *ray, const fpki_ray_f32 *ray_f32) {
    fpki_enter_mesh(&ray->visit, &ray->mesh_stack, ray->target.mesh, ray_f32, ray->search.range);
    ray->traversal = &ray->visit.traversal;
    ray->leaf_stage = AT_LEAF;
}

FPKI_INLINE void switch_to_scene(runner *ray) {
    ray->traversal = &ray->scene_traversal;
    ray->leaf_stage = AT_OBJECT;
}

/* Gives the runner the next valid ray, or retires it. */
FPKI_INLINE void start_ray(wave *state, runner *ray) {
    const fpki_ray_request *request = state->request;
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
        const fpki_bvh *bvh = &request->scene->bvhs[FPKI_MAIN_BVH].bvh;
        fpki_enter_scene(&ray->scene_traversal, &ray->scene_stack, &ray->search, bvh);
        switch_to_scene(ray);
        ray->ref = bvh->root;
    } else {
        const fpki_bvh *bvh = &request->mesh->storage.bvh;
        const fpki_ray_f32 ray_f32 = fpki_ray_f32_from_world(source, bvh);
        fpki_ray_instance_of_mesh(&ray->target, request);
        ray->ray = fpki_ray_f64_from(source);
        enter_mesh(ray, &ray_f32);
        ray->ref = bvh->root;
    }
    enqueue(state, ray, AT_NODE);
}

FPKI_INLINE void step_node(wave *state, runner *ray) {
    const fpki_bvh_node *node = fpki_node_at(ray->traversal->map.nodes, ray->ref);
    fpki_ray_push_sorted(ray->traversal, node, fpki_ray_test_node(ray->traversal, node));
    go_on(state, ray);
}

FPKI_INLINE void step_leaf(wave *state, runner *ray) {
    ray->lanes = fpki_ray_filter_leaf(&ray->visit, fpki_ray_leaf(&ray->visit, ray->ref));
    if (ray->lanes != 0) {
        enqueue(state, ray, AT_HIT);
    } else {
        go_on(state, ray);
    }
}

FPKI_INLINE void step_hit(wave *state, runner *ray) {
    const fpki_leaf leaf = fpki_ray_leaf(&ray->visit, ray->ref);
    if (fpki_leaf_confirm(&ray->search, &ray->target, &ray->ray, leaf, ray->lanes,
                          FPKI_CLOSEST_HIT)) {
        fpki_ray_shorten(&ray->visit.traversal, ray->search.range.max);
        if (state->request->scene != NULL) {
            fpki_ray_shorten(&ray->scene_traversal, ray->search.range.max);
        }
    }
    go_on(state, ray);
}

FPKI_INLINE void step_object(wave *state, runner *ray) {
    if (!fpki_ray_instance_of_object(&ray->target, state->request, fpki_proxy_slot(ray->ref))) {
        go_on(state, ray);
        return;
    }
    const fpk_mesh *mesh = ray->target.mesh;
    if (mesh == NULL) {
        if (fpki_search_convex(&ray->search, &ray->target)) {
            fpki_ray_shorten(&ray->scene_traversal, ray->search.range.max);
        }
        go_on(state, ray);
        return;
    }
    ray->ray = fpki_local_ray(&ray->target, ray->search.ray);
    const fpki_ray_f32 ray_f32 = fpki_ray_f32_from_f64(ray->ray, &mesh->storage.bvh);
    enter_mesh(ray, &ray_f32);
    go_to(state, ray, mesh->storage.bvh.root);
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
FPKI_INLINE void run_stage(wave *state, stream_step current,
                           void (*step)(wave *state, runner *ray)) {
    const uint32_t count = state->counts[current];
    state->counts[current] = 0;
    for (uint32_t i = 0; i < count; i++) {
        step(state, state->queues[current][i]);
    }
}

bool fpki_trace_ray_stream(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                           fpk_hit *hits) {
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
