#include "model/gltf/primitive.h"

#include "model/error.h"
#include "model/gltf/attribute.h"
#include "model/gltf/material.h"

#include <stdlib.h>

/* The values are OpenGL's. */
typedef enum draw_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
} draw_mode;

/* A list of points, lines or triangles, with every index in range. */
typedef struct corner_list {
    fpk_topology topology;
    uint32_t *indices;
    size_t count;
} corner_list;

static fpk_topology topology_of(draw_mode mode) {
    if (mode == MODE_POINTS) {
        return FPK_POINTS;
    }
    return mode < MODE_TRIANGLES ? FPK_LINES : FPK_TRIANGLES;
}

static bool is_list(draw_mode mode) {
    return mode == MODE_POINTS || mode == MODE_LINES || mode == MODE_TRIANGLES;
}

static size_t count_faces(draw_mode mode, size_t length) {
    const size_t corners = model_corner_count(topology_of(mode));
    if (is_list(mode) || length < corners) {
        return length / corners;
    }
    return mode == MODE_LINE_LOOP ? length : length - corners + 1;
}

/* Where a face's corner is among `length` indices. */
static size_t place_of_corner(draw_mode mode, size_t length, size_t face, size_t corner) {
    switch (mode) {
    case MODE_LINE_LOOP:
    case MODE_LINE_STRIP:
        return (face + corner) % length;
    case MODE_TRIANGLE_STRIP: /* every other triangle has its first two corners swapped */
        return face + (face % 2 && corner < 2 ? 1 - corner : corner);
    case MODE_TRIANGLE_FAN:
        return corner ? face + corner : 0;
    default:
        return face * model_corner_count(topology_of(mode)) + corner;
    }
}

static void warn_of_loss(const gltf_document *document, const json_value *primitive,
                         const char *reason) {
    char path[64] = "";
    json_append_path(primitive, path, sizeof path);
    model_warn_of_loss(&document->builder->result->loss_warning, "%s %s", path, reason);
}

/* Without `indices`, the vertices come in order. */
static corner_list list_corners(gltf_document *document, const json_value *primitive,
                                draw_mode mode, const gltf_accessor *indices, size_t vertex_count) {
    corner_list list = {.topology = topology_of(mode)};
    const size_t corners = model_corner_count(list.topology);
    const size_t length = indices->bytes ? indices->count : vertex_count;
    const size_t face_count = count_faces(mode, length);
    if (is_list(mode) && length % corners) {
        warn_of_loss(document, primitive, "ends in the middle of a face");
    }
    list.indices = gltf_allocate(document, face_count, corners * sizeof *list.indices);
    for (size_t face = 0; list.indices && face < face_count; face++) {
        bool in_range = true;
        for (size_t corner = 0; corner < corners; corner++) {
            const size_t place = place_of_corner(mode, length, face, corner);
            const uint32_t index =
                indices->bytes ? gltf_accessor_index(indices, place) : (uint32_t)place;
            list.indices[list.count + corner] = index;
            in_range &= index < vertex_count;
        }
        list.count += in_range ? corners : 0;
    }
    if (list.count < face_count * corners) {
        warn_of_loss(document, primitive, "has faces whose vertices do not exist");
    }
    return list;
}

static void turn_over(corner_list *list) {
    for (size_t i = 0; list->topology == FPK_TRIANGLES && i < list->count; i += 3) {
        const uint32_t second = list->indices[i + 1];
        list->indices[i + 1] = list->indices[i + 2];
        list->indices[i + 2] = second;
    }
}

/* Thousands of primitives may each use a little of one large accessor. Such a primitive reads a
 * vertex for each corner. Returns their elements, from malloc, or NULL if it reads them all. */
static uint32_t *narrow_to_corners(gltf_document *document, corner_list *list,
                                   size_t vertex_count) {
    uint32_t *in_order =
        list->count < vertex_count ? gltf_allocate(document, list->count, sizeof *in_order) : NULL;
    if (!in_order) {
        return NULL;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        in_order[i] = i;
    }
    uint32_t *elements = list->indices;
    list->indices = in_order;
    return elements;
}

static bool add_mesh(gltf_document *document, const json_value *primitive, const gltf_pose *pose,
                     const gltf_accessor *positions, corner_list *list) {
    uint32_t *elements = narrow_to_corners(document, list, positions->count);
    gltf_vertices vertices = {.count = elements ? list->count : positions->count,
                              .element_count = positions->count,
                              .elements = elements};
    if (gltf_vertices_read(document, primitive, positions, pose, &vertices)) {
        if (vertices.is_mirrored) {
            turn_over(list);
        }
        const mesh_source source = {
            .topology = list->topology,
            .positions = vertices.positions,
            .normals = vertices.normals,
            .uvs = vertices.uvs,
            .vertex_count = vertices.count,
            .indices = list->indices,
            .index_count = list->count,
            .from_floats = positions->component == GLTF_FLOAT && !pose->joints,
            .material = gltf_material_read(document, primitive, vertices.uvs != NULL)};
        document->failed = document->failed || !builder_add_mesh(document->builder, &source);
    }
    gltf_vertices_free(&vertices);
    free(elements);
    return !document->failed;
}

uint32_t gltf_add_primitive(gltf_document *document, const json_value *primitive,
                            const gltf_pose *pose) {
    const size_t mode = gltf_size(document, primitive, "mode", MODE_TRIANGLES);
    if (mode > MODE_TRIANGLE_FAN) {
        gltf_fail(document, primitive, "has the mode %zu, which glTF 2.0 lacks", mode);
    }
    gltf_accessor indices = {0};
    const gltf_accessor positions =
        gltf_attribute_open(document, primitive, "POSITION", GLTF_VEC3, &indices);
    if (document->failed || !positions.bytes) {
        return GLTF_NO_MESH;
    }
    const uint32_t number = (uint32_t)document->builder->result->mesh_count;
    corner_list list =
        list_corners(document, primitive, (draw_mode)mode, &indices, positions.count);
    const bool added = list.count && add_mesh(document, primitive, pose, &positions, &list);
    free(list.indices);
    return added ? number : GLTF_NO_MESH;
}
