#include "model/gltf/vertices.h"

#include "model/gltf/attribute.h"
#include "model/gltf/material.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_JOINT_SETS 8 /* of four joints each */

typedef struct joint_set {
    gltf_accessor joints, weights;
} joint_set;

static size_t element_of(const gltf_vertices *vertices, size_t vertex) {
    return vertices->elements ? vertices->elements[vertex] : vertex;
}

/* Whether the accessor is there, with an element for each vertex. */
static bool covers(gltf_document *document, const json_value *owner, const char *name,
                   const gltf_accessor *accessor, const gltf_vertices *vertices) {
    if (accessor->bytes && accessor->count < vertices->element_count) {
        return gltf_fail(document, owner, "has %zu vertices, but a %s for only %zu",
                         vertices->element_count, name, accessor->count);
    }
    return accessor->bytes != NULL;
}

/* Flawed normals and UVs are left out, since the geometry does not hang on them. */
static gltf_accessor open_surface_attribute(gltf_document *document, const json_value *primitive,
                                            const char *name, gltf_shape shape) {
    gltf_document attempt = *document;
    return gltf_attribute_open(&attempt, primitive, name, shape, NULL);
}

static bool is_usable(const gltf_accessor *accessor, const gltf_vertices *vertices) {
    return accessor->bytes && accessor->count >= vertices->element_count;
}

static void read_normals(gltf_document *document, const json_value *primitive,
                         gltf_vertices *vertices) {
    const gltf_accessor normals = open_surface_attribute(document, primitive, "NORMAL", GLTF_VEC3);
    if (is_usable(&normals, vertices)) {
        vertices->normals = gltf_allocate(document, vertices->count, sizeof *vertices->normals);
    }
    for (size_t i = 0; vertices->normals && i < vertices->count; i++) {
        vertices->normals[i] =
            vec3d_to_float(gltf_accessor_vec3(&normals, element_of(vertices, i)));
    }
}

static void read_uvs(gltf_document *document, const json_value *primitive,
                     gltf_vertices *vertices) {
    const gltf_uv_mapping mapping = gltf_uv_mapping_of(document, primitive);
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%zu", mapping.set);
    const gltf_accessor uvs = open_surface_attribute(document, primitive, name, GLTF_VEC2);
    if (is_usable(&uvs, vertices)) {
        vertices->uvs = gltf_allocate(document, vertices->count, sizeof *vertices->uvs);
    }
    for (size_t i = 0; vertices->uvs && i < vertices->count; i++) {
        const fpk_vec3d uv =
            affine_point(&mapping.transform, gltf_accessor_vec3(&uvs, element_of(vertices, i)));
        vertices->uvs[i] = (fpk_vec2){(float)uv.x, (float)uv.y};
    }
}

static void add_morph_target(gltf_document *document, const json_value *target, double weight,
                             gltf_vertices *vertices) {
    const gltf_accessor moves = gltf_accessor_open(document, target, "POSITION", GLTF_VEC3);
    const bool has_moves = covers(document, target, "POSITION", &moves, vertices);
    for (size_t i = 0; has_moves && i < vertices->count; i++) {
        const fpk_vec3d move = gltf_accessor_vec3(&moves, element_of(vertices, i));
        vertices->positions[i] = vec3d_add_scaled(vertices->positions[i], weight, move);
    }
    if (!vertices->normals) {
        return;
    }
    const gltf_accessor turns = gltf_accessor_open(document, target, "NORMAL", GLTF_VEC3);
    for (size_t i = 0; is_usable(&turns, vertices) && i < vertices->count; i++) {
        const fpk_vec3d turn = gltf_accessor_vec3(&turns, element_of(vertices, i));
        vertices->normals[i] =
            vec3d_to_float(vec3d_add_scaled(vec3d_from_float(vertices->normals[i]), weight, turn));
    }
}

static void morph(gltf_document *document, const json_value *primitive, const json_value *weights,
                  gltf_vertices *vertices) {
    const json_value *targets = gltf_get(document, primitive, "targets", JSON_ARRAY);
    for (uint32_t i = 0; i < json_count(targets) && i < json_count(weights); i++) {
        const json_value *weight = &weights->items[i];
        if (weight->type != JSON_NUMBER) {
            gltf_fail(document, weight, "must be a number");
        } else if (weight->number != 0) {
            add_morph_target(document, &targets->items[i], weight->number, vertices);
        }
    }
}

static size_t open_joint_sets(gltf_document *document, const json_value *primitive,
                              const gltf_vertices *vertices, joint_set *sets) {
    for (size_t count = 0;; count++) {
        char joints[32];
        char weights[32];
        snprintf(joints, sizeof joints, "JOINTS_%zu", count);
        snprintf(weights, sizeof weights, "WEIGHTS_%zu", count);
        const joint_set set = {gltf_attribute_open(document, primitive, joints, GLTF_VEC4, NULL),
                               gltf_attribute_open(document, primitive, weights, GLTF_VEC4, NULL)};
        if (!covers(document, primitive, joints, &set.joints, vertices) ||
            !covers(document, primitive, weights, &set.weights, vertices)) {
            return count;
        }
        if (count == MAX_JOINT_SETS) {
            gltf_fail(document, primitive, "has more than the limit of %d joints a vertex",
                      4 * MAX_JOINT_SETS);
            return count;
        }
        sets[count] = set;
    }
}

/* Linear blend skinning. Weights are scaled to a sum of 1, which their rounding misses, and a
 * vertex with none follows the first joint. False if it names a joint that does not exist. */
static bool blend_joints(const gltf_pose *pose, const joint_set *sets, size_t set_count,
                         size_t element, affine *blend) {
    affine sum = {0};
    double total = 0;
    for (size_t set = 0; set < set_count; set++) {
        double joints[4];
        double weights[4];
        gltf_accessor_read(&sets[set].joints, element, joints);
        gltf_accessor_read(&sets[set].weights, element, weights);
        for (size_t i = 0; i < 4; i++) {
            if (weights[i] == 0) {
                continue;
            }
            if (!(joints[i] >= 0 && joints[i] < (double)pose->joint_count)) {
                return false;
            }
            affine_add_scaled(&sum, weights[i], &pose->joints[(size_t)joints[i]]);
            total += weights[i];
        }
    }
    *blend = (affine){0};
    affine_add_scaled(blend, total == 0 ? 1 : 1 / total, total == 0 ? &pose->joints[0] : &sum);
    return true;
}

static void skin(gltf_document *document, const json_value *primitive, const gltf_pose *pose,
                 gltf_vertices *vertices) {
    joint_set sets[MAX_JOINT_SETS];
    const size_t set_count = open_joint_sets(document, primitive, vertices, sets);
    size_t mirrored_count = 0;
    for (size_t i = 0; !document->failed && i < vertices->count; i++) {
        affine blend;
        if (!blend_joints(pose, sets, set_count, element_of(vertices, i), &blend)) {
            gltf_fail(document, primitive, "names a joint that its skin lacks");
            return;
        }
        vertices->positions[i] = affine_point(&blend, vertices->positions[i]);
        if (vertices->normals) {
            vertices->normals[i] =
                vec3d_to_float(affine_direction(&blend, vec3d_from_float(vertices->normals[i])));
        }
        mirrored_count += affine_determinant(&blend) < 0;
    }
    vertices->is_mirrored = mirrored_count > vertices->count / 2;
}

bool gltf_is_skinned(const json_value *primitive, const gltf_pose *pose) {
    const json_value *attributes = json_member(primitive, "attributes");
    return pose->has_skin && json_member(attributes, "JOINTS_0") &&
           json_member(attributes, "WEIGHTS_0");
}

bool gltf_vertices_read(gltf_document *document, const json_value *primitive,
                        const gltf_accessor *positions, const gltf_pose *pose,
                        gltf_vertices *vertices) {
    vertices->positions = gltf_allocate(document, vertices->count, sizeof *vertices->positions);
    if (!vertices->positions) {
        return false;
    }
    for (size_t i = 0; i < vertices->count; i++) {
        vertices->positions[i] = gltf_accessor_vec3(positions, element_of(vertices, i));
    }
    if (document->builder->content == MODEL_SURFACES) {
        read_normals(document, primitive, vertices);
        read_uvs(document, primitive, vertices);
    }
    morph(document, primitive, pose->morph_weights, vertices);
    if (pose->joints && gltf_is_skinned(primitive, pose)) {
        skin(document, primitive, pose, vertices);
    }
    return !document->failed;
}

void gltf_vertices_free(gltf_vertices *vertices) {
    free(vertices->positions);
    free(vertices->normals);
    free(vertices->uvs);
}
