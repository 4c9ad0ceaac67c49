/* An incoherent ray spends most of its time on cache misses and mispredicted branches. Here each
 * ray takes one step, prefetches what it needs next, and joins the queue for that kind of step,
 * with no branch. While its data arrives, the other rays take their steps. */
#include "raycast/ray_stream.h"

#include "raycast/ray_traversal.h"

enum { STREAM_SIZE = 16 };

/* advance_to relies on this order: AT_NODE is 0, and each BVH's end follows its leaf step. */
typedef enum stream_step {
    AT_NODE,
    AT_LEAF,
    AT_MESH_END,
    AT_OBJECT,
    AT_END,
    AT_HIT,
    STEP_COUNT
} stream_step;

typedef struct stream_ray {
    fpki_ray_f64 local; /* the ray in the instance's space */
    fpki_ray_search search;
    fpki_ray_traversal *traversal; /* the current one: scene_traversal, or that of in_mesh */
    fpki_ray_traversal scene_traversal;
    fpki_ray_instance instance;
    fpki_mesh_ray_traversal in_mesh;
    fpki_node_ref ref;
    uint32_t lanes; /* the triangles that passed the leaf's float test */
    stream_step leaf_step;
    fpki_ray_stack mesh_stack, scene_stack;
} stream_ray;

typedef struct ray_stream {
    const fpki_ray_request *request;
    fpk_hit *hits;
    uint32_t next_ray, end;
    uint32_t active_count;
    bool all_valid;
    uint32_t counts[STEP_COUNT];
    stream_ray *queues[STEP_COUNT][STREAM_SIZE + 1];
} ray_stream;

FPKI_INLINE void enqueue(ray_stream *stream, stream_ray *ray, uint32_t next) {
    stream->queues[next][stream->counts[next]++] = ray;
}

FPKI_INLINE void advance_to(ray_stream *stream, stream_ray *ray, fpki_node_ref ref) {
    const uint32_t leaf_mask = 0 - (ref >> 31);
    fpki_prefetch_child(&ray->traversal->map, ref);
    ray->ref = ref;
    enqueue(stream, ray, (ray->leaf_step + (ref == FPKI_EMPTY_REF)) & leaf_mask);
}

FPKI_INLINE void advance(ray_stream *stream, stream_ray *ray) {
    advance_to(stream, ray, fpki_ray_pop(ray->traversal));
}

FPKI_INLINE void enter_mesh(stream_ray *ray, const fpki_ray_f32 *ray_f32) {
    fpki_enter_mesh(&ray->in_mesh, &ray->mesh_stack, ray->instance.mesh, ray_f32,
                    ray->search.range);
    ray->traversal = &ray->in_mesh.traversal;
    ray->leaf_step = AT_LEAF;
}

FPKI_INLINE void switch_to_scene(stream_ray *ray) {
    ray->traversal = &ray->scene_traversal;
    ray->leaf_step = AT_OBJECT;
}

/* Starts the batch's next valid ray in this entry, or retires the entry if there is none. */
FPKI_INLINE void start_ray(ray_stream *stream, stream_ray *ray) {
    const fpki_ray_request *request = stream->request;
    while (stream->next_ray < stream->end && !fpki_ray_is_valid(&request->rays[stream->next_ray])) {
        memset(&stream->hits[stream->next_ray++], 0, sizeof(fpk_hit));
        stream->all_valid = false;
    }
    if (stream->next_ray == stream->end) {
        stream->active_count--;
        return;
    }
    const fpk_ray *world_ray = &request->rays[stream->next_ray++];
    fpki_search_start(&ray->search, request, world_ray);
    if (request->scene != NULL) {
        const fpki_bvh *bvh = fpki_scene_bvh(request->scene, FPKI_MAIN_BVH);
        fpki_enter_scene(&ray->scene_traversal, &ray->scene_stack, &ray->search, bvh);
        switch_to_scene(ray);
        ray->ref = bvh->root;
    } else {
        const fpki_bvh *bvh = &request->mesh->storage.bvh;
        const fpki_ray_f32 ray_f32 = fpki_ray_f32_from_world(world_ray, bvh);
        fpki_ray_instance_of_mesh(&ray->instance, request);
        ray->local = fpki_ray_f64_from(world_ray);
        enter_mesh(ray, &ray_f32);
        ray->ref = bvh->root;
    }
    enqueue(stream, ray, AT_NODE);
}

FPKI_INLINE void step_node(ray_stream *stream, stream_ray *ray) {
    const fpki_bvh_node *node = fpki_node_at(ray->traversal->map.nodes, ray->ref);
    fpki_ray_push_sorted(ray->traversal, node, fpki_ray_test_node(ray->traversal, node));
    advance(stream, ray);
}

FPKI_INLINE void step_leaf(ray_stream *stream, stream_ray *ray) {
    ray->lanes = fpki_ray_filter_leaf(&ray->in_mesh, fpki_ray_leaf(&ray->in_mesh, ray->ref));
    if (ray->lanes != 0) {
        enqueue(stream, ray, AT_HIT);
    } else {
        advance(stream, ray);
    }
}

FPKI_INLINE void step_hit(ray_stream *stream, stream_ray *ray) {
    const fpki_leaf leaf = fpki_ray_leaf(&ray->in_mesh, ray->ref);
    if (fpki_leaf_confirm(&ray->search, &ray->instance, &ray->local, leaf, ray->lanes,
                          FPKI_CLOSEST_HIT)) {
        fpki_ray_shorten(&ray->in_mesh.traversal, ray->search.range.max);
        if (stream->request->scene != NULL) {
            fpki_ray_shorten(&ray->scene_traversal, ray->search.range.max);
        }
    }
    advance(stream, ray);
}

FPKI_INLINE void step_object(ray_stream *stream, stream_ray *ray) {
    if (!fpki_ray_instance_of_object(&ray->instance, stream->request, fpki_proxy_slot(ray->ref))) {
        advance(stream, ray);
        return;
    }
    const fpk_mesh *mesh = ray->instance.mesh;
    if (mesh == NULL) {
        if (fpki_search_convex(&ray->search, &ray->instance)) {
            fpki_ray_shorten(&ray->scene_traversal, ray->search.range.max);
        }
        advance(stream, ray);
        return;
    }
    ray->local = fpki_local_ray(&ray->instance, ray->search.ray);
    const fpki_ray_f32 ray_f32 = fpki_ray_f32_from_f64(ray->local, &mesh->storage.bvh);
    enter_mesh(ray, &ray_f32);
    advance_to(stream, ray, mesh->storage.bvh.root);
}

FPKI_INLINE void step_end(ray_stream *stream, stream_ray *ray) {
    fpki_search_finish(&ray->search, &stream->hits[ray->search.ray - stream->request->rays]);
    start_ray(stream, ray);
}

FPKI_INLINE void step_mesh_end(ray_stream *stream, stream_ray *ray) {
    switch_to_scene(ray);
    advance(stream, ray);
}

/* Runs one step of each ray in a queue. A ray that rejoins the same queue lands at or before its
 * old index, so it overwrites no ray that is still to run. */
FPKI_INLINE void run_queue(ray_stream *stream, stream_step current,
                           void (*step)(ray_stream *stream, stream_ray *ray)) {
    const uint32_t count = stream->counts[current];
    stream->counts[current] = 0;
    for (uint32_t i = 0; i < count; i++) {
        step(stream, stream->queues[current][i]);
    }
}

bool fpki_trace_ray_stream(const fpki_ray_request *request, uint32_t begin, uint32_t end,
                           fpk_hit *hits) {
    stream_ray rays[STREAM_SIZE];
    ray_stream stream = {request, hits, begin, end, STREAM_SIZE, true, {0}, {{NULL}}};
    for (size_t i = 0; i < STREAM_SIZE; i++) {
        start_ray(&stream, &rays[i]);
    }
    while (stream.active_count > 0) {
        run_queue(&stream, AT_NODE, step_node);
        run_queue(&stream, AT_LEAF, step_leaf);
        run_queue(&stream, AT_HIT, step_hit);
        if (request->scene != NULL) {
            run_queue(&stream, AT_MESH_END, step_mesh_end);
            run_queue(&stream, AT_OBJECT, step_object);
            run_queue(&stream, AT_END, step_end);
        } else {
            run_queue(&stream, AT_MESH_END, step_end);
        }
    }
    return stream.all_valid;
}
