/* Sorts a batch into packets of neighbouring rays, and waves of the rest. */
#include "kernels/kernels.h"

enum { LEAST_PACKET = 8, SAMPLED_PAIRS = 4 };

/* How far apart two rays are where they reach the tree, as a share of its size. NaN if invalid. */
static double separation(const fpk_ray *a, const fpk_ray *b, const fpk_box *bounds) {
    const vec3d min = vec3d_from(bounds->min);
    const vec3d size = vec3d_sub(vec3d_from(bounds->max), min);
    const vec3d to_center = vec3d_sub(vec3d_along(min, size, 0.5), vec3d_from(a->origin));
    const vec3d heading_a = vec3d_from(a->direction);
    const vec3d heading_b = vec3d_from(b->direction);
    const double angle =
        vec3d_max_norm(vec3d_sub(vec3d_scale(heading_a, 1 / vec3d_max_norm(heading_a)),
                                 vec3d_scale(heading_b, 1 / vec3d_max_norm(heading_b))));
    const double gap = vec3d_max_norm(vec3d_sub(vec3d_from(a->origin), vec3d_from(b->origin)));
    return gap / vec3d_max_norm(size) +
           angle * (0.5 + vec3d_max_norm(to_center) / vec3d_max_norm(size));
}

/* It looks at a few pairs of neighbours and lets one be far apart, as at the end of a row. */
static bool is_coherent(const fpk_ray *rays, uint32_t count, const fpki_tree *tree) {
    if (count < LEAST_PACKET) {
        return false;
    }
    uint32_t apart = 0;
    for (uint32_t pair = 0; pair < SAMPLED_PAIRS && apart < 2; pair++) {
        const fpk_ray *first = &rays[pair * (count / SAMPLED_PAIRS)];
        apart += !(separation(first, first + 1, &tree->bounds) < 0.03);
    }
    return apart < 2;
}

static bool miss_all(const fpk_ray *rays, uint32_t begin, uint32_t end, fpk_hit *hits) {
    bool all_valid = true;
    for (uint32_t i = begin; i < end; i++) {
        all_valid &= fpki_ray_is_valid(&rays[i]);
        memset(&hits[i], 0, sizeof hits[i]);
    }
    return all_valid;
}

bool fpki_trace_batch(const fpki_request *request, uint32_t begin, uint32_t end, fpk_hit *hits) {
    const fpki_tree *tree = fpki_request_tree(request);
    if (request->scene != NULL ? tree->root == FPKI_NO_LINK
                               : !fpki_mesh_has_surface(request->mesh)) {
        return miss_all(request->rays, begin, end, hits);
    }
    bool all_valid = true;
    uint32_t unserved = begin;
    for (uint32_t first = begin; first < end; first += FPKI_PACKET_SIZE) {
        const uint32_t count = end - first < FPKI_PACKET_SIZE
                                   ? (end - first) / FPKI_WIDTH * FPKI_WIDTH
                                   : FPKI_PACKET_SIZE;
        if (is_coherent(request->rays + first, count, tree)) {
            if (unserved < first) {
                all_valid &= fpki_trace_wave(request, unserved, first, hits);
            }
            all_valid &= fpki_trace_packet(request, first, first + count, hits);
            unserved = first + count;
        }
    }
    if (unserved < end) {
        all_valid &= fpki_trace_wave(request, unserved, end, hits);
    }
    return all_valid;
}
