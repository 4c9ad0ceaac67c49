#include "model/gltf/skin.h"

#include "model/gltf/nodes.h"

static bool note_transform(void *node_to_world, const json_value *node, const affine *to_world) {
    ((affine *)node_to_world)[json_index(node)] = *to_world;
    return true;
}

static gltf_pose read_skin(gltf_document *document, const json_value *skin,
                           const affine *node_to_world) {
    const json_value *joints = gltf_get(document, skin, "joints", JSON_ARRAY);
    const uint32_t count = json_count(joints);
    const gltf_accessor inverse_binds =
        gltf_accessor_open(document, skin, "inverseBindMatrices", GLTF_MAT4);
    if (inverse_binds.bytes && inverse_binds.count < count) {
        gltf_fail(document, skin, "has fewer inverse bind matrices than joints");
    }
    affine *matrices = gltf_keep(document, gltf_allocate(document, count, sizeof *matrices));
    for (uint32_t i = 0; matrices && !document->failed && i < count; i++) {
        const json_value *joint = gltf_resolve(document, &joints->items[i], "nodes");
        affine inverse_bind = AFFINE_IDENTITY;
        if (inverse_binds.bytes) {
            double matrix[16];
            gltf_accessor_read(&inverse_binds, i, matrix);
            inverse_bind = affine_from_matrix(matrix);
        }
        if (joint) {
            matrices[i] = affine_multiply(&node_to_world[json_index(joint)], &inverse_bind);
        }
    }
    return document->failed ? (gltf_pose){0}
                            : (gltf_pose){.joints = matrices, .joint_count = count};
}

gltf_pose gltf_skin_pose(gltf_document *document, gltf_skins *skins, const json_value *node) {
    const json_value *skin = gltf_follow(document, node, "skin", "skins");
    if (skin && !skins->poses) {
        skins->poses = gltf_table(document, "skins", sizeof *skins->poses);
        skins->node_to_world = gltf_table(document, "nodes", sizeof *skins->node_to_world);
        gltf_visit_nodes(document, NULL, note_transform, skins->node_to_world);
    }
    if (!skin || !skins->poses || document->failed) {
        return (gltf_pose){0};
    }
    gltf_pose *pose = &skins->poses[json_index(skin)];
    if (!pose->joints) {
        *pose = read_skin(document, skin, skins->node_to_world);
    }
    return *pose;
}
