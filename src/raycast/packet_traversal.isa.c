/* Neighbouring rays, such as a camera's, go through a tree together: one test on their hull picks
 * a node's children for all of them (Wald, Boulos and Shirley 2007). */
#include "raycast/packet_shared_origin.h"

/* Fewer rays than these take a leaf, or enter an instance, one by one. */
enum { LEAST_FAN = 16, LEAST_TO_SHARE = 6 };

/* A packet in one tree. */
typedef struct passage {
    fpki_packet packet;
    fpki_prefetch_map map;
    const fpki_ray_instance *target; /* NULL in a scene's tree */
    uint32_t ignored_layers;
} passage;

static void trace_alone(fpki_packet_hits *results, const fpki_ray_instance *target,
                        fpki_ray_mask rays) {
    for (; rays != 0; rays &= rays - 1) {
        fpki_ray_search search;
        fpki_packet_start_search(results, fpki_lowest_bit(rays), &search);
        if (fpki_trace_instance(&search, target)) {
            fpki_packet_record_hit(results, fpki_lowest_bit(rays), &search);
        }
    }
}

static FPKI_NOINLINE void trace_leaf(const passage *way, fpki_node_ref ref, fpki_ray_mask rays) {
    const fpki_leaf leaf = fpki_leaf_at(way->map.leaves, 3, ref);
    fpki_packet_hits *results = way->packet.results;
    if (results->has_shared_origin && results->request->query->accept == NULL &&
        fpki_count_bits(rays) >= LEAST_FAN) {
        fpki_trace_shared_origin(&way->packet, way->target, leaf, rays);
        return;
    }
    fpki_triangle8 triangles;
    fpki_triangle8_load(&triangles, leaf, way->packet.dominant_axis);
    uint32_t candidates[FPKI_PACKET_SIZE]; /* ray * 256 + lanes */
    uint32_t count = 0;
    for (; rays != 0; rays &= rays - 1) {
        const uint32_t i = fpki_lowest_bit(rays);
        const fpki_shear shear = fpki_packet_shear(&way->packet, i);
        const uint32_t lanes = fpki_triangle8_filter(&triangles, &shear);
        candidates[count] = i << 8 | lanes;
        count += lanes != 0;
    }
    for (uint32_t c = 0; c < count; c++) {
        const uint32_t i = candidates[c] >> 8;
        const fpki_ray_f64 ray = fpki_local_ray(way->target, fpki_packet_world_ray(results, i));
        fpki_ray_search search;
        fpki_packet_start_search(results, i, &search);
        if (fpki_leaf_confirm(&search, way->target, &ray, leaf, candidates[c] & 0xFF,
                              FPKI_CLOSEST_HIT)) {
            fpki_packet_record_hit(results, i, &search);
        }
    }
}

/* Rounds what fpki_ray_to_local gives, for the four rays from `first` on. */
FPKI_INLINE void invert_quad(const fpki_inverse *inverse, const float source[3][FPKI_PACKET_SIZE],
                             bool are_points, uint32_t first, float target[3][FPKI_PACKET_SIZE]) {
    f64x4 world[3];
    for (size_t axis = 0; axis < 3; axis++) {
        world[axis] = f64x4_widen(f32x4_load(&source[axis][first]));
        if (are_points) {
            world[axis] = f64x4_sub(world[axis], f64x4_splat(inverse->translation[axis]));
        }
    }
    for (size_t axis = 0; axis < 3; axis++) {
        const vec3d4 row = {f64x4_splat(inverse->columns[0][axis]),
                            f64x4_splat(inverse->columns[1][axis]),
                            f64x4_splat(inverse->columns[2][axis])};
        f32x4_store(&target[axis][first],
                    f64x4_round(vec3d4_dot(row, (vec3d4){world[0], world[1], world[2]})));
    }
}

static fpki_ray_mask trace_tree(passage *way, const fpki_bvh *bvh, fpki_ray_mask rays);

/* Returns the rays that must go alone. */
static FPKI_NOINLINE fpki_ray_mask trace_instance(const fpki_packet *world,
                                                  const fpki_ray_instance *target,
                                                  fpki_ray_mask rays) {
    passage way;
    way.packet.results = world->results;
    way.map = fpki_prefetch_map_of_mesh(target->mesh);
    way.target = target;
    way.ignored_layers = 0;
    for (fpki_ray_mask rest = rays; rest != 0;) {
        const uint32_t first = fpki_first_group(rest);
        for (uint32_t quad = first; quad < first + FPKI_BVH_WIDTH; quad += 4) {
            invert_quad(&target->inverse, world->origin, true, quad, way.packet.origin);
            invert_quad(&target->inverse, world->direction, false, quad, way.packet.direction);
        }
        rest = fpki_without_group(rest, first);
    }
    return trace_tree(&way, &target->mesh->storage.bvh, rays);
}

static FPKI_NOINLINE void trace_object(const fpki_packet *packet, uint32_t slot,
                                       fpki_ray_mask rays) {
    fpki_ray_instance target;
    if (fpki_ray_instance_of_object(&target, packet->results->request, slot)) {
        if (target.mesh != NULL && fpki_count_bits(rays) >= LEAST_TO_SHARE) {
            rays = trace_instance(packet, &target, rays);
        }
        trace_alone(packet->results, &target, rays);
    }
}

static void trace_node(const passage *way, fpki_node_ref ref, fpki_ray_mask rays);

/* False if no ray meets the child's box. */
FPKI_INLINE bool trace_child(const passage *way, const fpki_bvh_node *node, uint32_t lane,
                             fpki_ray_mask rays) {
    const fpki_node_ref child = node->children[lane];
    rays = fpki_is_node(child) ? fpki_packet_test_aabb(&way->packet, rays, node, lane, true)
                               : fpki_packet_test_aabb(&way->packet, rays, node, lane, false);
    if (rays == 0) {
        return false;
    }
    if (fpki_is_node(child)) {
        trace_node(way, child, rays);
    } else if (way->target != NULL) {
        trace_leaf(way, child, rays);
    } else {
        trace_object(&way->packet, fpki_proxy_slot(child), rays);
    }
    return true;
}

static void trace_node(const passage *way, fpki_node_ref ref, fpki_ray_mask rays) {
    static const uint32_t lane_numbers[FPKI_BVH_WIDTH] = {0, 1, 2, 3, 4, 5, 6, 7};
    const fpki_bvh_node *node = fpki_node_at(way->map.nodes, ref);
    const fpki_t_intervals intervals = fpki_slab_test(
        &way->packet.frustum, way->packet.frustum_far_inverse, node, way->ignored_layers);
    float distances[FPKI_BVH_WIDTH];
    uint32_t lanes[FPKI_BVH_WIDTH];
    uint32_t count =
        fpki_store_far_to_near(intervals.near, intervals.far, lane_numbers, distances, lanes);
    for (uint32_t i = 0; i < count; i++) {
        fpki_prefetch_child(&way->map, node->children[lanes[i]]);
    }
    while (count > 0 && rays != 0) {
        count--;
        if (trace_child(way, node, lanes[count], rays) && count > 0) {
            rays &= fpki_packet_rays_reaching(way->packet.results, distances[count - 1]);
        }
    }
}

/* Returns the rays whose sizes are too odd for a packet. */
static fpki_ray_mask trace_tree(passage *way, const fpki_bvh *bvh, fpki_ray_mask rays) {
    const fpki_ray_mask ordinary = fpki_packet_prepare(&way->packet, rays, bvh->max_abs_coord);
    for (fpki_ray_mask rest = ordinary; rest != 0;) {
        const fpki_ray_mask bundle = fpki_packet_take_bundle(&way->packet, rest);
        trace_node(way, bvh->root, bundle);
        rest &= ~bundle;
    }
    return rays & ~ordinary;
}

/* Returns the rays that are surely valid; one with an enormous number may be too. */
FPKI_INLINE uint32_t load_group(fpki_packet *packet, const fpk_ray rays[FPKI_BVH_WIDTH],
                                uint32_t first) {
    fpki_packet_hits *results = packet->results;
    f32x8 start[4];
    f32x8 course[4];
    for (size_t i = 0; i < 4; i++) {
        const f32x8 low = f32x8_load(&rays[i]);
        const f32x8 high = f32x8_load(&rays[i + 4]);
        start[i] = f32x8_join(f32x8_low(low), f32x8_low(high));
        course[i] = f32x8_join(f32x8_high(low), f32x8_high(high));
    }
    f32x8_transpose_halves(start);
    f32x8_transpose_halves(course);
    const float shared[3] = {results->rays->origin.x, results->rays->origin.y,
                             results->rays->origin.z};
    uint32_t same = 0xFF;
    f32x8 distance = f32x8_splat(0);
    f32x8 length = f32x8_splat(0);
    for (size_t axis = 0; axis < 3; axis++) {
        f32x8_store(&packet->origin[axis][first], start[axis]);
        f32x8_store(&packet->direction[axis][first], course[axis]);
        same &= f32x8_eq(start[axis], f32x8_splat(shared[axis]));
        distance = f32x8_add(distance, f32x8_abs(start[axis]));
        length = f32x8_add(length, f32x8_abs(course[axis]));
    }
    f32x8_store(&results->t_min[first], start[3]);
    f32x8_store(&results->t_max[first], f32x8_min(course[3], f32x8_splat(FLT_MAX)));
    results->has_shared_origin &= same == 0xFF;
    return f32x8_le(f32x8_add(distance, length), f32x8_splat(FLT_MAX)) &
           f32x8_lt(f32x8_splat(0), length) & f32x8_le(f32x8_splat(0), start[3]) &
           f32x8_le(course[3], f32x8_splat(INFINITY));
}

static fpki_ray_mask load_party(fpki_packet *packet, uint32_t count) {
    fpki_packet_hits *results = packet->results;
    fpki_ray_mask valid = 0;
    memset(results->t_max, 0, sizeof results->t_max);
    for (uint32_t first = 0; first < count; first += FPKI_BVH_WIDTH) {
        const size_t place = fpki_packet_batch_offset(results, first);
        valid |= (fpki_ray_mask)load_group(packet, results->rays + place, first) << first;
        for (size_t i = 0; i < FPKI_BVH_WIDTH; i++) {
            results->hits[place + i] = (fpk_hit){0};
        }
    }
    if (FPKI_UNLIKELY(results->request->query->clip_plane_count > 0)) {
        for (fpki_ray_mask rest = valid; rest != 0; rest &= rest - 1) {
            const uint32_t i = fpki_lowest_bit(rest);
            const fpki_t_range range =
                fpki_clipped_range(fpki_packet_world_ray(results, i), results->request->query);
            results->t_min[i] = range.min;
            results->t_max[i] = range.max;
        }
    }
    return valid;
}

bool fpki_trace_packet(const fpki_ray_request *request, fpki_tile tile, fpk_hit *hits) {
    const fpki_bvh *bvh = fpki_request_bvh(request);
    fpki_packet_hits results;
    results.request = request;
    results.rays = request->rays + tile.first;
    results.hits = hits + tile.first;
    results.gap = tile.stride - FPKI_BVH_WIDTH;
    results.has_shared_origin = true;
    fpki_ray_instance mesh;
    fpki_ray_instance_of_mesh(&mesh, request);
    const bool in_scene = request->scene != NULL;
    passage way;
    way.packet.results = &results;
    way.map = in_scene ? fpki_prefetch_map_of_scene(request->scene, bvh)
                       : fpki_prefetch_map_of_mesh(request->mesh);
    way.target = in_scene ? NULL : &mesh;
    way.ignored_layers = in_scene ? request->query->ignore_layers : 0;

    const uint32_t count = tile.rows * FPKI_BVH_WIDTH;
    const fpki_ray_mask all =
        count < FPKI_PACKET_SIZE ? ((fpki_ray_mask)1 << count) - 1 : UINT64_MAX;
    const fpki_ray_mask valid = load_party(&way.packet, count);
    bool all_valid = true;
    for (fpki_ray_mask odd = trace_tree(&way, bvh, valid) | (all & ~valid); odd != 0;
         odd &= odd - 1) {
        const uint32_t i =
            tile.first + (uint32_t)fpki_packet_batch_offset(&results, fpki_lowest_bit(odd));
        all_valid &= fpki_trace_ray_stream(request, i, i + 1, hits);
    }
    return all_valid;
}
