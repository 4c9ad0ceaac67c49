#include "mesh/leaf_space.h"

#include "mesh/leaf.h"

enum {
    /* Work starts when the room is down to the leaves' size over this. */
    LOW_ROOM_DIVISOR = 16,
    /* It goes through this many units for each that is taken, and so ends with half of that room
       left. */
    PACE = 2 * LOW_ROOM_DIVISOR,
    /* One step goes through an eighth of the array at most, or all of a short one. */
    MAX_STEP_DIVISOR = 8,
    SHORT_ARRAY_UNITS = 2048
};

size_t fpki_leaf_room(const fpk_mesh *mesh) {
    return fpki_leaf_array_capacity(&mesh->storage) - fpki_leaf_array_length(&mesh->storage);
}

void fpki_free_leaf_units(fpk_mesh *mesh, size_t first, size_t units) {
    if (units > 0) {
        fpki_leaf_array_set_gap(&mesh->storage, first, units);
        mesh->deformation->unused_leaf_units += units;
    }
}

/* Moves the leaf that starts at `from` down to `to`, and returns its units. */
static size_t slide_leaf(fpk_mesh *mesh, size_t from, size_t to) {
    fpki_mesh_storage *storage = &mesh->storage;
    const fpki_node_ref old_ref = FPKI_LEAF_BIT | (uint32_t)from;
    const fpki_node_ref new_ref = FPKI_LEAF_BIT | (uint32_t)to;
    const fpki_leaf leaf = fpki_mesh_leaf(mesh, old_ref);
    const size_t units = fpki_leaf_units(mesh, fpki_leaf_stored_size(leaf));
    if (to != from) {
        const uint32_t location = mesh->deformation->locations[fpki_leaf_primitive_id(leaf, 0)];
        fpki_set_lane_ref(&storage->nodes[location / FPKI_WIDE_BVH_WIDTH],
                          location % FPKI_WIDE_BVH_WIDTH, new_ref);
        fpki_leaf_copy(storage, new_ref, storage, old_ref, units);
    }
    return units;
}

/* Pushes one gap towards the end past `step` units of leaves. It swallows the gaps on its way, and
 * at the end it becomes room. */
static void sweep(fpk_mesh *mesh, size_t step) {
    fpki_deformation *data = mesh->deformation;
    const size_t length = fpki_leaf_array_length(&mesh->storage);
    size_t to = data->swept_leaf_units;
    size_t from = to;
    while (from < length && to - data->swept_leaf_units < step) {
        const size_t gap = fpki_leaf_array_gap(&mesh->storage, from);
        const size_t units = gap == 0 ? slide_leaf(mesh, from, to) : 0;
        from += gap + units;
        to += units;
    }
    data->swept_leaf_units = from < length ? to : 0;
    if (from == length) {
        data->unused_leaf_units -= from - to;
        fpki_leaf_array_set_length(&mesh->storage, to);
    } else if (from > to) {
        fpki_leaf_array_set_gap(&mesh->storage, to, from - to);
    }
}

/* The next array's page faults cost more than the copy, so each step takes some of those, and the
 * last only copies. Returns the bytes that it went through. */
static size_t lengthen(fpk_mesh *mesh, size_t step_bytes) {
    fpki_deformation *data = mesh->deformation;
    const size_t bytes = mesh->storage.leaf_bytes;
    if (data->touched_bytes + step_bytes < bytes) {
        fpki_leaf_array_touch(&data->next_leaves, data->touched_bytes,
                              data->touched_bytes + step_bytes);
        data->touched_bytes += step_bytes;
        return step_bytes;
    }
    fpki_leaf_array_move(mesh, &data->next_leaves);
    return bytes;
}

size_t fpki_reclaim_leaf_room(fpk_mesh *mesh, size_t units) {
    fpki_deformation *data = mesh->deformation;
    const size_t length = fpki_leaf_array_length(&mesh->storage);
    const size_t used = length - data->unused_leaf_units;
    const size_t low_room = used / LOW_ROOM_DIVISOR + units;
    if (data->next_leaves.leaf_capacity == 0 && data->swept_leaf_units == 0) {
        if (fpki_leaf_room(mesh) >= low_room) {
            return 0;
        }
        /* The array grows if its gaps would give little room. Without the memory, it is swept. */
        if (fpki_leaf_room(mesh) + data->unused_leaf_units < low_room + used / PACE) {
            (void)fpki_leaf_array_allocate(mesh, &data->next_leaves,
                                           fpki_leaf_array_capacity(&mesh->storage) + units);
            data->touched_bytes = 0;
        }
    }
    const size_t max_step = length / MAX_STEP_DIVISOR + SHORT_ARRAY_UNITS;
    const size_t step = units < max_step / PACE ? units * PACE : max_step;
    if (data->next_leaves.leaf_capacity > 0) {
        return lengthen(mesh, step * FPKI_NODE_REF_UNIT);
    }
    sweep(mesh, step);
    return step * FPKI_NODE_REF_UNIT;
}
