#include "select/element_leaf.h"

#include "select/point_hit.h"

/* A triangle with no area has no back, and a modeller must be able to select it to mend it. */
uint32_t fpki_unculled_primitives(const fpki_element_query *query, fpki_leaf leaf) {
    uint32_t lanes = fpki_leaf_lanes(leaf);
    for (uint32_t lane = 0; query->instance.culls_back_faces && lane < leaf.count; lane++) {
        fpki_primitive face;
        fpki_leaf_get_primitive(leaf, lane, &face);
        if (fpki_primitive_is_culled(&face, &query->eye) &&
            !fpki_primitive_is_culled(&face, NULL)) {
            lanes ^= 1U << lane;
        }
    }
    return lanes;
}

uint64_t fpki_leaf_elements(const fpki_element_query *query, fpki_leaf leaf) {
    return fpki_elements_of_primitives(&query->elements, leaf,
                                       fpki_unculled_primitives(query, leaf));
}

/* A triangle with no area has no normal, so it is shown to the callback as a point would be. */
static bool is_accepted_on(const fpki_element_query *query, fpki_leaf leaf, uint32_t lane,
                           vec3d point) {
    fpki_primitive primitive;
    fpki_leaf_get_primitive(leaf, lane, &primitive);
    fpki_instance instance = query->instance;
    if (fpki_primitive_is_culled(&primitive, NULL)) {
        instance.corner_count = 1;
    }
    fpk_hit hit;
    fpki_hit_from_point(query->context, &instance, &primitive, point, &hit);
    return fpki_select_accepts(query->context, &hit);
}

bool fpki_element_is_accepted(const fpki_element_query *query, fpki_leaf leaf, uint32_t slot,
                              vec3d point) {
    if (!fpki_slots_are_leaf_vertices(&query->elements)) {
        return is_accepted_on(query, leaf, slot % FPKI_MAX_LEAF_PRIMITIVES, point);
    }
    for (uint32_t lanes = fpki_unculled_primitives(query, leaf); lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        if ((fpki_leaf_primitive_vertices(leaf, lane) >> slot & 1) != 0 &&
            is_accepted_on(query, leaf, lane, point)) {
            return true;
        }
    }
    return false;
}
