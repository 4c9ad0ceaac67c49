#include "mesh/edge_marks.h"

#include "mesh/deformation.h"

enum { SINE_TERMS = 8 };

/* Twice the sine of half the angle, by its Taylor series, since libm's bits differ by platform. */
float fpki_crease_chord(float angle) {
    double factor = 1;
    for (int n = 2 * SINE_TERMS; n > 0; n -= 2) {
        factor = 1 - factor * angle * angle / (4 * n * (n + 1));
    }
    return (float)(angle * factor);
}

size_t fpki_edge_marks_bytes(const fpk_mesh *mesh) {
    if (mesh->crease_chord == 0 || mesh->corner_count != 3) {
        return 0;
    }
    return (size_t)mesh->primitive_count + (mesh->deformable ? 0 : mesh->storage.node_count);
}

bool fpki_node_has_marks(const fpk_mesh *mesh, uint32_t index) {
    return mesh->deformable ? mesh->deformation->states[index].has_marks
                            : mesh->edge_marks[(size_t)mesh->primitive_count + index] != 0;
}

bool fpki_flag_marked_nodes(fpk_mesh *mesh, uint32_t index) {
    const fpki_wide_node *node = &mesh->storage.nodes[index];
    const uint32_t marked_count = fpki_count_marked_in_leaves(mesh, index);
    bool has_marks = marked_count > 0;
    for (uint32_t lanes = fpki_node_lanes(node); lanes != 0; lanes &= lanes - 1) {
        has_marks |= fpki_flag_marked_nodes(mesh, fpki_lane_node(node, fpki_lowest_bit(lanes)));
    }
    if (mesh->deformable) {
        mesh->deformation->states[index].marked_count = (uint16_t)marked_count;
        mesh->deformation->states[index].has_marks = has_marks;
    } else {
        mesh->edge_marks[(size_t)mesh->primitive_count + index] = has_marks;
    }
    return has_marks;
}

void fpki_set_edge_marks(fpk_mesh *mesh, uint32_t id, uint32_t marks) {
    const int change = (marks != 0) - (mesh->edge_marks[id] != 0);
    mesh->edge_marks[id] = (uint8_t)marks;
    fpki_mesh_node_state *states = mesh->deformation->states;
    uint32_t index = mesh->deformation->locations[id] / FPKI_WIDE_BVH_WIDTH;
    states[index].marked_count = (uint16_t)(states[index].marked_count + change);
    while (change != 0 && fpki_update_has_marks(mesh, index) && index != 0) {
        index = fpki_parent_node(mesh, index);
    }
}
