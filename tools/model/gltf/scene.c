#include "model/gltf/scene.h"

#include "model/gltf/joints.h"
#include "model/gltf/nodes.h"
#include "model/gltf/primitive.h"

#include <math.h>
#include <stdio.h>

typedef struct scene_reader {
    gltf_document *document;
    gltf_skins skins;
    const uint32_t **shared_meshes; /* for each glTF mesh, what add_meshes gave in its own pose */
} scene_reader;

/* A node's mesh, ready to be placed. */
typedef struct posed_mesh {
    const json_value *node, *mesh, *primitives;
    gltf_pose pose;
    const uint32_t *numbers; /* for each primitive its mesh in the model, or GLTF_NO_MESH */
} posed_mesh;

/* EXT_mesh_gpu_instancing */
typedef struct instancing {
    gltf_accessor translations, rotations, scales;
    size_t count;
} instancing;

static const uint32_t *add_meshes(gltf_document *document, const posed_mesh *posed) {
    const uint32_t count = json_count(posed->primitives);
    uint32_t *numbers = gltf_keep(document, gltf_allocate(document, count, sizeof *numbers));
    for (uint32_t i = 0; numbers && !document->failed && i < count; i++) {
        numbers[i] = gltf_add_primitive(document, &posed->primitives->items[i], &posed->pose);
    }
    return numbers;
}

/* A weight that is not given is 0. */
static double weight_at(const json_value *weights, uint32_t index) {
    if (index >= json_count(weights)) {
        return 0;
    }
    return weights->items[index].type == JSON_NUMBER ? weights->items[index].number : NAN;
}

static bool weights_differ(const json_value *a, const json_value *b) {
    bool differ = false;
    for (uint32_t i = 0; i < json_count(a) || i < json_count(b); i++) {
        differ |= weight_at(a, i) != weight_at(b, i);
    }
    return differ;
}

/* Nodes share a mesh unless they pose it by a skin or by weights of their own. */
static posed_mesh pose_mesh(scene_reader *reader, const json_value *node, const json_value *mesh) {
    gltf_document *document = reader->document;
    const json_value *own_weights = gltf_get(document, node, "weights", JSON_ARRAY);
    posed_mesh posed = {node, mesh, gltf_get(document, mesh, "primitives", JSON_ARRAY),
                        gltf_skin_pose(document, &reader->skins, node), NULL};
    const json_value *mesh_weights = gltf_get(document, mesh, "weights", JSON_ARRAY);
    posed.pose.morph_weights = own_weights ? own_weights : mesh_weights;
    const uint32_t **shared = &reader->shared_meshes[json_index(mesh)];
    if (posed.pose.joints || (own_weights && weights_differ(own_weights, mesh_weights))) {
        posed.numbers = add_meshes(document, &posed);
    } else {
        posed.numbers = *shared = *shared ? *shared : add_meshes(document, &posed);
    }
    return posed;
}

/* The node's name, or the mesh's with the number of the primitive, or else "nodes[7]". */
static const char *name_of(const posed_mesh *posed, uint32_t primitive, char *buffer, size_t size) {
    const char *node_name = gltf_name(posed->node);
    const char *mesh_name = gltf_name(posed->mesh);
    if (*node_name || (*mesh_name && posed->primitives->count == 1)) {
        return *node_name ? node_name : mesh_name;
    }
    if (*mesh_name) {
        snprintf(buffer, size, "%s-%u", mesh_name, (unsigned)primitive);
    } else {
        snprintf(buffer, size, "nodes[%u]", (unsigned)json_index(posed->node));
    }
    return buffer;
}

/* `to_node` came as floats, unlike the numbers of the JSON. */
static void add_instances(gltf_document *document, const posed_mesh *posed, const affine *to_world,
                          const affine *to_node) {
    for (uint32_t i = 0; !document->failed && i < json_count(posed->primitives); i++) {
        if (posed->numbers[i] == GLTF_NO_MESH) {
            continue;
        }
        const bool is_skinned = gltf_is_skinned(&posed->primitives->items[i], &posed->pose);
        const affine transform =
            affine_multiply(is_skinned ? &posed->pose.skin_to_world : to_world, to_node);
        const double float_translation =
            affine_scale(to_world) * vec3d_max_abs(to_node->translation);
        char buffer[1024];
        const char *name = name_of(posed, i, buffer, sizeof buffer);
        document->failed =
            document->failed || !builder_add_instance(document->builder, name, posed->numbers[i],
                                                      &transform, float_translation);
    }
}

/* Its attributes may all be an application's own, such as _ID, which still give the count. */
static instancing open_instancing(gltf_document *document, const json_value *attributes) {
    instancing all = {gltf_accessor_open(document, attributes, "TRANSLATION", GLTF_VEC3),
                      gltf_accessor_open(document, attributes, "ROTATION", GLTF_VEC4),
                      gltf_accessor_open(document, attributes, "SCALE", GLTF_VEC3), 1};
    for (uint32_t i = 0; i < json_count(attributes); i++) {
        const json_value *accessor = gltf_resolve(document, &attributes->items[i], "accessors");
        const size_t count = gltf_size(document, accessor, "count", 0);
        if (i > 0 && count != all.count) {
            gltf_fail(document, attributes, "differ in their counts");
        }
        all.count = count;
    }
    document->failed =
        document->failed || !builder_check_object_count(document->builder, all.count);
    return all;
}

static affine instance_to_node(const instancing *all, size_t instance) {
    affine_parts parts = AFFINE_IDENTITY_PARTS;
    if (all->translations.bytes) {
        gltf_accessor_read(&all->translations, instance, parts.translation);
    }
    if (all->rotations.bytes) {
        gltf_accessor_read(&all->rotations, instance, parts.rotation);
    }
    if (all->scales.bytes) {
        gltf_accessor_read(&all->scales, instance, parts.scale);
    }
    return affine_from_parts(&parts);
}

static bool add_node(void *context, const json_value *node, const affine *to_world) {
    scene_reader *reader = context;
    gltf_document *document = reader->document;
    const json_value *visibility = gltf_extension(document, node, "KHR_node_visibility");
    if (json_member(visibility, "visible") && !gltf_flag(document, visibility, "visible")) {
        return false;
    }
    const json_value *mesh = gltf_follow(document, node, "mesh", "meshes");
    if (mesh) {
        const posed_mesh posed = pose_mesh(reader, node, mesh);
        const json_value *extension = gltf_extension(document, node, "EXT_mesh_gpu_instancing");
        const instancing all =
            open_instancing(document, gltf_get(document, extension, "attributes", JSON_OBJECT));
        for (size_t i = 0; posed.numbers && !document->failed && i < all.count; i++) {
            const affine to_node = instance_to_node(&all, i);
            add_instances(document, &posed, to_world, &to_node);
        }
    }
    return true;
}

void gltf_add_scene(gltf_document *document) {
    scene_reader reader = {.document = document,
                           .shared_meshes = gltf_table(document, "meshes", sizeof(uint32_t *))};
    const json_value *scenes = gltf_get(document, document->root, "scenes", JSON_ARRAY);
    const json_value *scene = gltf_follow(document, document->root, "scene", "scenes");
    if (!scene && json_count(scenes) > 0) {
        scene = &scenes->items[0];
    }
    const json_value *roots = gltf_get(document, scene, "nodes", JSON_ARRAY);
    if (!document->failed && (roots || !scene)) {
        gltf_visit_nodes(document, roots, add_node, &reader);
    }
    const model *result = document->builder->result;
    if (result->instance_count == 0 && *result->loss_warning.message) {
        gltf_fail(document, NULL, "none of its faces has all of its vertices");
    } else if (result->mesh_count == 0 && json_member(document->root, "meshes")) {
        gltf_fail(document, NULL, "it holds no geometry that its scene shows");
    }
}
