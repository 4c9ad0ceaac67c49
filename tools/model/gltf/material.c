#include "model/gltf/material.h"

#include "model/gltf/buffer_view.h"
#include "model/gltf/uri.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };

typedef struct base_color {
    double factor[4];
    const json_value *texture_info; /* may be NULL */
} base_color;

static base_color base_color_of(gltf_document *document, const json_value *material) {
    const json_value *glossy =
        gltf_extension(document, material, "KHR_materials_pbrSpecularGlossiness");
    const json_value *source =
        glossy ? glossy : gltf_get(document, material, "pbrMetallicRoughness", JSON_OBJECT);
    base_color color = {
        {1, 1, 1, 1},
        gltf_get(document, source, glossy ? "diffuseTexture" : "baseColorTexture", JSON_OBJECT)};
    gltf_numbers(document, source, glossy ? "diffuseFactor" : "baseColorFactor", 4, color.factor);
    return color;
}

gltf_uv_mapping gltf_uv_mapping_of(gltf_document *document, const json_value *primitive) {
    const json_value *material = gltf_follow(document, primitive, "material", "materials");
    const json_value *info = base_color_of(document, material).texture_info;
    const json_value *transform = gltf_extension(document, info, "KHR_texture_transform");
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    gltf_numbers(document, transform, "offset", 2, offset);
    gltf_numbers(document, transform, "scale", 2, scale);
    const double angle = gltf_number(document, transform, "rotation", 0);
    return (gltf_uv_mapping){
        gltf_size(document, transform, "texCoord", gltf_size(document, info, "texCoord", 0)),
        {.x = {scale[0] * cos(angle), scale[0] * -sin(angle), 0},
         .y = {scale[1] * sin(angle), scale[1] * cos(angle), 0},
         .translation = {offset[0], offset[1], 0}}};
}

/* Returns NULL, or why there is no picture. */
static const char *read_picture(gltf_document *document, const json_value *source, image *picture) {
    const char *uri = gltf_string(document, source, "uri");
    if (!*uri) {
        const byte_span view = gltf_view_bytes(document, source);
        return view.bytes ? image_decode(view.bytes, view.size, picture) : "it has no data";
    }
    file_contents contents = {0};
    const char *problem = uri_read(document->builder->path, uri, &contents);
    problem = problem ? problem : image_decode(contents.bytes, contents.size, picture);
    free(contents.bytes);
    return problem;
}

static uint32_t share_texture(gltf_document *document, const json_value *source) {
    uint32_t *number_plus_1 = &document->image_textures[json_index(source)];
    if (*number_plus_1 == 0 && !document->failed) {
        char path[32] = "";
        json_append_path(source, path, sizeof path);
        const char *uri = gltf_string(document, source, "uri");
        const char *name = *uri && !uri_is_data(uri) ? uri : gltf_name(source);
        model_texture *added = builder_add_texture(document->builder, *name ? name : path);
        if (!added) {
            document->failed = true;
            return MODEL_NO_TEXTURE;
        }
        gltf_document attempt = *document;
        added->problem = read_picture(&attempt, source, &added->picture);
        *number_plus_1 = (uint32_t)document->builder->result->texture_count;
    }
    return *number_plus_1 - 1;
}

/* A WebP or KTX2 picture with no fallback is named by an extension. stb reads neither, and the
 * texture's problem says so. */
static const json_value *image_of(gltf_document *document, const json_value *texture) {
    const json_value *extensions = gltf_get(document, texture, "extensions", JSON_OBJECT);
    const json_value *source = gltf_follow(document, texture, "source", "images");
    for (uint32_t i = 0; !source && i < json_count(extensions); i++) {
        source = gltf_follow(document, &extensions->items[i], "source", "images");
    }
    return source;
}

static model_wrap wrap_of(gltf_document *document, const json_value *sampler, const char *key) {
    const size_t mode = gltf_size(document, sampler, key, 0);
    if (mode == GL_CLAMP_TO_EDGE) {
        return MODEL_CLAMP;
    }
    return mode == GL_MIRRORED_REPEAT ? MODEL_MIRROR : MODEL_REPEAT;
}

static void read_texture(gltf_document *document, const json_value *info, model_material *result) {
    const json_value *texture = gltf_follow(document, info, "index", "textures");
    const json_value *sampler = gltf_follow(document, texture, "sampler", "samplers");
    const json_value *source = image_of(document, texture);
    result->texture = source ? share_texture(document, source) : MODEL_NO_TEXTURE;
    result->wrap[0] = wrap_of(document, sampler, "wrapS");
    result->wrap[1] = wrap_of(document, sampler, "wrapT");
}

model_material gltf_material_read(gltf_document *document, const json_value *primitive,
                                  bool has_uvs) {
    const json_value *material = gltf_follow(document, primitive, "material", "materials");
    model_material result = MODEL_PLAIN_MATERIAL;
    result.two_sided = gltf_flag(document, material, "doubleSided");
    if (document->builder->content == MODEL_GEOMETRY) {
        return result;
    }
    const base_color color = base_color_of(document, material);
    for (size_t i = 0; i < 4; i++) {
        result.color[i] = (float)color.factor[i];
    }
    if (strcmp(gltf_string(document, material, "alphaMode"), "MASK") == 0) {
        result.alpha_cutoff = (float)gltf_number(document, material, "alphaCutoff", 0.5);
    }
    if (has_uvs) {
        read_texture(document, color.texture_info, &result);
    }
    return result;
}
