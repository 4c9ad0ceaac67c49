#include "model/gltf/joints.h"

#include "model/gltf/nodes.h"

#include <math.h>

#define BIND_POSE_TOLERANCE 1e-6

static bool note_transform(void *node_to_world, const json_value *node, const affine *to_world) {
    ((affine *)node_to_world)[json_index(node)] = *to_world;
    return true;
}

/* Only the rounding of the inverse bind matrices, relative to `extent`, may set them apart. */
static bool joints_agree(const affine *joints, size_t count, double extent) {
    const double scale = affine_scale(&joints[0]);
    for (size_t i = 1; i < count; i++) {
        affine difference = joints[i];
        affine_add_scaled(&difference, -1, &joints[0]);
        if (!(affine_scale(&difference) <= BIND_POSE_TOLERANCE * scale &&
              vec3d_max_abs(difference.translation) <= BIND_POSE_TOLERANCE * extent)) {
            return false;
        }
    }
    return true;
}

/* A crowd of figures in their bind pose can then share one mesh. */
static gltf_pose pose_of(const affine *joints, size_t count, double extent) {
    if (joints_agree(joints, count, extent)) {
        return (gltf_pose){.has_skin = true, .skin_to_world = joints[0]};
    }
    return (gltf_pose){NULL, true, joints, count, AFFINE_IDENTITY};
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
    double extent = 0; /* how far the joints are from the mesh's zero, in world units */
    for (uint32_t i = 0; matrices && !document->failed && i < count; i++) {
        const json_value *joint = gltf_resolve(document, &joints->items[i], "nodes");
        affine inverse_bind = AFFINE_IDENTITY;
        if (inverse_binds.bytes) {
            double matrix[16];
            gltf_accessor_read(&inverse_binds, i, matrix);
            inverse_bind = affine_from_matrix(matrix);
        }
        if (joint) {
            const affine *to_world = &node_to_world[json_index(joint)];
            matrices[i] = affine_multiply(to_world, &inverse_bind);
            extent = fmax(extent, affine_scale(to_world) * vec3d_max_abs(inverse_bind.translation));
        }
    }
    return matrices && count && !document->failed ? pose_of(matrices, count, extent)
                                                  : (gltf_pose){0};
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
    if (!pose->has_skin) {
        *pose = read_skin(document, skin, skins->node_to_world);
    }
    return *pose;
}
