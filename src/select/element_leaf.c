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

static uint32_t vertices_of(fpki_leaf leaf, uint32_t lanes) {
    if (lanes == (1U << fpki_leaf_stored_count(leaf)) - 1) {
        return (1U << leaf.vertex_count) - 1;
    }
    uint32_t vertices = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
        vertices |= fpki_leaf_primitive_vertices(leaf, fpki_lowest_bit(lanes));
    }
    return vertices;
}

/* Returns the primitives whose side from this corner joins two vertices, and not one to itself. */
static uint32_t with_edge_at(const fpk_mesh *mesh, fpki_leaf leaf, uint32_t corner) {
    const uint32_t next = fpki_next_corner(corner, leaf.corner_count);
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < leaf.count; lane++) {
        lanes |= (uint32_t)(fpki_corner_number(mesh, leaf, lane, corner) !=
                            fpki_corner_number(mesh, leaf, lane, next))
                 << lane;
    }
    return lanes;
}

uint64_t fpki_leaf_elements(const fpki_element_query *query, fpki_leaf leaf) {
    const uint32_t lanes = fpki_unculled_primitives(query, leaf);
    if (query->kind == FPK_ELEMENT_PRIMITIVE) {
        return lanes;
    }
    if (fpki_slots_are_leaf_vertices(query)) {
        return vertices_of(leaf, lanes);
    }
    const bool is_edge = query->kind == FPK_ELEMENT_EDGE;
    const uint32_t count = is_edge ? fpki_edge_count(leaf.corner_count) : leaf.corner_count;
    uint64_t slots = 0;
    for (uint32_t corner = 0; corner < count; corner++) {
        const uint64_t kept = is_edge ? lanes & with_edge_at(query->mesh, leaf, corner) : lanes;
        slots |= kept << FPKI_MAX_LEAF_PRIMITIVES * corner;
    }
    return slots;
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
    if (!fpki_slots_are_leaf_vertices(query)) {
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
