#include "spatial/mesh_elements.h"

fpk_status fpki_mesh_elements_make(const fpk_scene *scene, fpk_object object, fpk_element_kind kind,
                                   fpki_mesh_elements *elements) {
    const fpk_status status = fpki_check_handle(scene, object);
    if (status != FPK_OK) {
        return status;
    }
    const fpk_mesh *mesh = scene->objects[fpki_slot_of(object)].mesh;
    if (mesh == NULL ||
        (kind != FPK_ELEMENT_PRIMITIVE && mesh->has_indices && !mesh->has_vertex_numbers)) {
        return FPK_ERROR_UNSUPPORTED;
    }
    *elements = (fpki_mesh_elements){
        mesh, kind, kind == FPK_ELEMENT_EDGE ? fpki_bits_for_numbers(mesh->vertex_count) : 0};
    return FPK_OK;
}

bool fpki_mesh_elements_make_set(const fpki_mesh_elements *elements, const fpk_allocator *allocator,
                                 uint64_t additions, fpki_element_set *set) {
    const fpk_mesh *mesh = elements->mesh;
    const uint64_t numbers =
        elements->kind == FPK_ELEMENT_PRIMITIVE ? mesh->primitive_count : mesh->vertex_count;
    return fpki_element_set_make(allocator, numbers << elements->second_bits, elements->second_bits,
                                 additions, set);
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

uint64_t fpki_elements_of_primitives(const fpki_mesh_elements *elements, fpki_leaf leaf,
                                     uint32_t lanes) {
    if (elements->kind == FPK_ELEMENT_PRIMITIVE) {
        return lanes;
    }
    if (fpki_slots_are_leaf_vertices(elements)) {
        return vertices_of(leaf, lanes);
    }
    const bool is_edge = elements->kind == FPK_ELEMENT_EDGE;
    const uint32_t count = is_edge ? fpki_edge_count(leaf.corner_count) : leaf.corner_count;
    uint64_t slots = 0;
    for (uint32_t corner = 0; corner < count; corner++) {
        const uint64_t kept = is_edge ? lanes & with_edge_at(elements->mesh, leaf, corner) : lanes;
        slots |= kept << FPKI_MAX_LEAF_PRIMITIVES * corner;
    }
    return slots;
}
