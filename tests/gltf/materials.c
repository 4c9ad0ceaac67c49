/* What the viewer draws a glTF with. */
#include "writer.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(materials, .init = writer_begin, .fini = writer_end);

static const model_material *load_material(const char *material, model_content content) {
    add_triangle();
    ADD_FLOATS("VEC2", 3, 9, 9, 9, 9, 9, 9);
    add_view((uint8_t[]){0, 0, 255, 0, 0, 255}, 6, 0);
    add_accessor("'bufferView':2,'componentType':5121,'normalized':true,'type':'VEC2','count':3");
    write_gltf(ONE_NODE
               "'materials':[{%s}],'samplers':[{'wrapS':33071,'wrapT':33648}],"
               "'textures':[{'source':0,'sampler':0},{'source':1},"
               "{'extensions':{'EXT_texture_webp':{'source':2}}}],"
               "'images':[{'uri':'m.png'},{'bufferView':77},{'bufferView':0,'name':'leaf'}],"
               "'meshes':[{'primitives':[{'material':0,"
               "'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2}}]}]",
               material);
    load("m.gltf", content);
    return &loaded.meshes[0].material;
}

Test(materials, double_sided_comes_with_the_geometry) {
    cr_assert(load_material("'doubleSided':true", MODEL_GEOMETRY)->two_sided);
    cr_assert_not(load_material("'doubleSided':false", MODEL_GEOMETRY)->two_sided);
}

Test(materials, only_a_mask_has_a_cutoff) {
    cr_assert_eq(load_material("'alphaMode':'MASK'", MODEL_SURFACES)->alpha_cutoff, 0.5F);
    cr_assert_eq(
        load_material("'alphaMode':'MASK','alphaCutoff':0.25", MODEL_SURFACES)->alpha_cutoff,
        0.25F);
    cr_assert_eq(
        load_material("'alphaMode':'BLEND','alphaCutoff':0.25", MODEL_SURFACES)->alpha_cutoff, 0);
}

Test(materials, a_texture_with_its_sampler_and_its_transform) {
    uint8_t pixel[] = {1, 2, 3, 4};
    cr_assert_null(image_write_png("m.png", &(image){1, 1, pixel}));
    const model_material *material = load_material(
        "'pbrMetallicRoughness':{'baseColorFactor':[0,0.25,0.5,0.75],'baseColorTexture':{'index':0,"
        "'extensions':{'KHR_texture_transform':{'texCoord':1,'offset':[10,20],'scale':[2,3],"
        "'rotation':1.5707963267949}}}}",
        MODEL_SURFACES);
    cr_assert_arr_eq(material->color, ((float[]){0, 0.25F, 0.5F, 0.75F}), sizeof material->color);
    cr_assert(material->wrap[0] == MODEL_CLAMP && material->wrap[1] == MODEL_MIRROR);
    cr_assert_arr_eq(loaded.textures[material->texture].picture.pixels, pixel, sizeof pixel);
    const fpk_vec2 uvs[] = {{10, 20}, {10, 18}, {13, 20}};
    cr_assert_arr_eq(loaded.meshes[0].uvs, uvs, sizeof uvs);
    cr_assert_eq(loaded.meshes[0].normals[0].z, 1);
}

Test(materials, a_texture_that_cannot_be_read_is_no_failure) {
    static const char *const names[] = {"m.png", "images[1]", "leaf"};
    for (int i = 0; i < 3; i++) {
        char material[128];
        snprintf(material, sizeof material,
                 "'extensions':{'KHR_materials_pbrSpecularGlossiness':"
                 "{'diffuseTexture':{'index':%d}}}",
                 i);
        cr_assert_eq(load_material(material, MODEL_SURFACES)->texture, 0);
        cr_assert_str_eq(loaded.textures[0].name, names[i]);
        cr_assert_not_null(loaded.textures[0].problem);
    }
}

#ifdef DRACO_BOX
static bool has_vertex(const model_mesh *mesh, const model_mesh *other, size_t index) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (glms_vec3_distance(to_cglm(mesh->positions[i]), to_cglm(other->positions[index])) +
                glms_vec3_distance(to_cglm(mesh->normals[i]), to_cglm(other->normals[index])) +
                hypotf(mesh->uvs[i].x - other->uvs[index].x, mesh->uvs[i].y - other->uvs[index].y) <
            0.02F) {
            return true;
        }
    }
    return false;
}

Test(materials, draco_keeps_normals_and_uvs) {
    load(PLAIN_BOX, MODEL_SURFACES);
    model plain = loaded;
    loaded = (model){0};
    load(DRACO_BOX, MODEL_SURFACES);
    cr_assert(plain.meshes[0].vertex_count == 24 && loaded.meshes[0].index_count == 36);
    for (size_t i = 0; i < plain.meshes[0].vertex_count; i++) {
        cr_assert(has_vertex(&loaded.meshes[0], &plain.meshes[0], i));
    }
    model_free(&plain);
}
#endif
