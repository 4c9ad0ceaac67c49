#include "model/gltf/extensions.h"

#include <string.h>

static const char *const read_extensions[] = {
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",   "KHR_meshopt_compression", "KHR_node_visibility"};

/* Parts of the names of those that are about looks, sound, behaviour or metadata. */
static const char *const harmless_subjects[] = {"_materials_",
                                                "_texture_",
                                                "_image_",
                                                "_lights_",
                                                "_technique",
                                                "_shaders",
                                                "_blend",
                                                "_packing_",
                                                "_animation_",
                                                "_audio",
                                                "_physics_",
                                                "_collision_",
                                                "_collider",
                                                "_interactivity",
                                                "_node_hoverability",
                                                "_node_selectability",
                                                "_xmp",
                                                "_metadata",
                                                "_features",
                                                "_primitive_outline",
                                                "_mesh_manifold",
                                                "_ngon_",
                                                "MSFT_lod",
                                                "_implicit_shapes",
                                                "_articulations",
                                                "_hubs_",
                                                "GODOT_",
                                                "OMI_",
                                                "VRM"};

static bool is_accepted(const char *name) {
    for (size_t i = 0; i < sizeof read_extensions / sizeof *read_extensions; i++) {
        if (strcmp(name, read_extensions[i]) == 0) {
            return true;
        }
    }
    for (size_t i = 0; i < sizeof harmless_subjects / sizeof *harmless_subjects; i++) {
        if (strstr(name, harmless_subjects[i])) {
            return !strstr(name, "displacement");
        }
    }
    return false;
}

bool gltf_check_extensions(gltf_document *document) {
    const json_value *required =
        gltf_get(document, document->root, "extensionsRequired", JSON_ARRAY);
    for (uint32_t i = 0; i < json_count(required); i++) {
        const json_value *name = &required->items[i];
        if (name->type != JSON_STRING) {
            gltf_fail(document, name, "must be a string");
        } else if (!is_accepted(name->string)) {
            gltf_fail(document, NULL, "it requires the glTF extension %s, which is not supported",
                      name->string);
        }
    }
    return !document->failed;
}
