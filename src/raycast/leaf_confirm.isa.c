#include "raycast/leaf_confirm.h"

enum { MAX_LANES_WITHOUT_EDGE_TEST = 4 };

bool fpki_confirm_several(fpki_ray_search *search, const fpki_ray_instance *instance,
                          const fpki_ray_f64 *ray, const fpki_shear *shear, fpki_node_ref ref,
                          uint32_t lanes, fpki_hit_mode mode) {
    const fpki_leaf leaf = fpki_triangle_leaf(instance->mesh, ref);
    /* The test by angles culls nothing for a ray through a vertex, as a snap's visibility rays are.
     * The test by edges does, and costs about as much as two triangles in double. */
    if (fpki_leaf_is_indexed(leaf) && fpki_count_bits(lanes) > MAX_LANES_WITHOUT_EDGE_TEST) {
        uint32_t kept = 0;
        for (size_t first = 0; first < leaf.count; first += FPKI_LANES) {
            kept |= fpki_filter_by_edges(leaf, first, shear) << first;
        }
        lanes &= kept;
    }
    bool improved = false;
    for (; lanes != 0 && !(improved && mode == FPKI_ANY_HIT); lanes &= lanes - 1) {
        improved |= fpki_confirm_triangle(search, instance, ray, ref, leaf, fpki_lowest_bit(lanes));
    }
    return improved;
}
