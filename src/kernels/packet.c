/* Neighbouring rays, such as a camera's, go through a tree together: one test on their hull picks
 * a node's children for all of them (Wald, Boulos and Shirley 2007). */
#include "kernels/packet.h"

/* Fewer rays than this enter an instance one by one. */
enum { LEAST_TO_SHARE = 6 };

/* A packet in one tree. */
typedef struct passage {
    fpki_packet packet;
    fpki_search *searches;
    const fpki_tree *tree;
    const fpk_mesh *mesh;       /* NULL in a scene's tree */
    const fpki_local_ray *rays; /* NULL in the request's own space */
    uint32_t slot;
    uint32_t ignored_layers;
} passage;

FPKI_INLINE fpki_local_ray exact_ray(const passage *way, uint32_t i) {
    return way->rays != NULL ? way->rays[i] : fpki_local_ray_from(way->searches[i].ray);
}

FPKI_INLINE void shorten(passage *way, uint32_t i) {
    way->packet.t_max[i] = fpki_slab_end(way->searches[i].range.max, 1);
}

FPKI_INLINE void load_ray(fpki_packet *packet, uint32_t i, fpk_vec3 origin, fpk_vec3 direction,
                          fpki_range range) {
    packet->origin[0][i] = origin.x;
    packet->origin[1][i] = origin.y;
    packet->origin[2][i] = origin.z;
    packet->direction[0][i] = direction.x;
    packet->direction[1][i] = direction.y;
    packet->direction[2][i] = direction.z;
    packet->t_min[i] = fpki_slab_start(range.min, 1);
    packet->t_max[i] = fpki_slab_end(range.max, 1);
}

static void clear_rays(fpki_packet *packet) {
    memset(packet, 0, offsetof(fpki_packet, inverse));
}

static void trace_leaf(passage *way, fpki_link link, fpki_ray_set rays) {
    const fpki_leaf leaf = fpki_leaf_at(way->mesh->geometry.leaves, 3, link);
    fpki_triangles triangles;
    fpki_triangles_load(&triangles, leaf, way->packet.bundle_along);
    uint32_t candidates[FPKI_PACKET_SIZE]; /* ray * 256 + lanes */
    uint32_t count = 0;
    for (; rays != 0; rays &= rays - 1) {
        const uint32_t i = fpki_lowest_bit(rays);
        const fpki_shear shear = fpki_packet_shear(&way->packet, i);
        const uint32_t lanes = fpki_triangles_filter(&triangles, &shear);
        candidates[count] = i << 8 | lanes;
        count += lanes != 0;
    }
    for (uint32_t c = 0; c < count; c++) {
        const uint32_t i = candidates[c] >> 8;
        const fpki_local_ray ray = exact_ray(way, i);
        (void)fpki_leaf_confirm(&way->searches[i], &ray, leaf, candidates[c] & 0xFF, way->slot);
        shorten(way, i);
    }
}

static void trace_tree(passage *way, fpki_ray_set rays);

static FPKI_NOINLINE void trace_instance(const passage *outer, const fpki_inverse *inverse,
                                         uint32_t slot, fpki_ray_set rays) {
    fpki_local_ray local_rays[FPKI_PACKET_SIZE];
    passage way;
    way.searches = outer->searches;
    way.mesh = outer->searches[fpki_lowest_bit(rays)].request->scene->objects[slot].mesh;
    way.tree = &way.mesh->geometry.tree;
    way.rays = local_rays;
    way.slot = slot;
    way.ignored_layers = 0;
    clear_rays(&way.packet);
    for (fpki_ray_set rest = rays; rest != 0; rest &= rest - 1) {
        const uint32_t i = fpki_lowest_bit(rest);
        local_rays[i] = fpki_inverse_ray(inverse, way.searches[i].ray);
        load_ray(&way.packet, i, vec3d_round(local_rays[i].origin),
                 vec3d_round(local_rays[i].direction), way.searches[i].range);
    }
    trace_tree(&way, rays);
}

static void trace_object(passage *way, uint32_t slot, fpki_ray_set rays) {
    const fpki_request *request = way->searches[fpki_lowest_bit(rays)].request;
    fpki_inverse inverse;
    if (!fpki_enter_object(request, slot, &inverse)) {
        return;
    }
    const bool shared =
        request->scene->objects[slot].mesh != NULL && fpki_count_bits(rays) >= LEAST_TO_SHARE;
    if (shared) {
        trace_instance(way, &inverse, slot, rays);
    }
    for (; rays != 0; rays &= rays - 1) {
        const uint32_t i = fpki_lowest_bit(rays);
        if (!shared) {
            const fpki_local_ray ray = fpki_inverse_ray(&inverse, way->searches[i].ray);
            (void)fpki_trace_shape(&way->searches[i], &ray, slot);
        }
        shorten(way, i);
    }
}

static void trace_node(passage *way, fpki_link link, fpki_ray_set rays) {
    static const uint32_t lane_numbers[FPKI_WIDTH] = {0, 1, 2, 3, 4, 5, 6, 7};
    const fpki_node *node = fpki_node_at(way->tree->nodes, link);
    const fpki_spans spans =
        fpki_slab_test(&way->packet.hull, way->packet.hull_far_inverse, node, way->ignored_layers);
    float distances[FPKI_WIDTH];
    uint32_t lanes[FPKI_WIDTH];
    uint32_t count = fpki_store_far_to_near(spans.near, spans.far, lane_numbers, distances, lanes);
    while (count > 0) {
        const uint32_t lane = lanes[--count];
        const fpki_link child = node->links[lane];
        const fpki_ray_set inside =
            fpki_packet_test_box(&way->packet, rays, node, lane, fpki_is_node(child));
        if (inside == 0) {
            continue;
        }
        if (fpki_is_node(child)) {
            trace_node(way, child, inside);
        } else if (way->mesh != NULL) {
            trace_leaf(way, child, inside);
        } else {
            trace_object(way, fpki_id_slot(child), inside);
        }
    }
}

static void trace_tree(passage *way, fpki_ray_set rays) {
    fpki_ray_set together = fpki_packet_prepare(&way->packet, rays, way->tree->reach);
    for (fpki_ray_set alone = rays & ~together; alone != 0; alone &= alone - 1) {
        const uint32_t i = fpki_lowest_bit(alone);
        if (way->mesh != NULL) {
            const fpki_local_ray ray = exact_ray(way, i);
            (void)fpki_trace_shape(&way->searches[i], &ray, way->slot);
        } else {
            fpki_trace_scene(&way->searches[i]);
        }
    }
    while (together != 0) {
        const fpki_ray_set bundle = fpki_packet_take_bundle(&way->packet, together);
        trace_node(way, way->tree->root, bundle);
        together &= ~bundle;
    }
}

bool fpki_trace_packet(const fpki_request *request, uint32_t begin, uint32_t end, fpk_hit *hits) {
    fpki_search searches[FPKI_PACKET_SIZE];
    passage way;
    way.searches = searches;
    way.mesh = request->mesh;
    way.tree =
        way.mesh != NULL ? &way.mesh->geometry.tree : &request->scene->trees[FPKI_PLAIN].tree;
    way.rays = NULL;
    way.slot = 0;
    way.ignored_layers = way.mesh != NULL ? 0 : request->query->ignore_layers;
    clear_rays(&way.packet);
    fpki_ray_set valid = 0;
    for (uint32_t i = 0; i < end - begin; i++) {
        const fpk_ray *ray = &request->rays[begin + i];
        fpki_search_start(&searches[i], request, ray);
        load_ray(&way.packet, i, ray->origin, ray->direction, searches[i].range);
        valid |= (fpki_ray_set)fpki_ray_is_valid(ray) << i;
    }
    trace_tree(&way, valid);
    for (uint32_t i = 0; i < end - begin; i++) {
        fpki_search_finish(&searches[i], &hits[begin + i]);
    }
    return fpki_count_bits(valid) == end - begin;
}
