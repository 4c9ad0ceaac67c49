/* What the model loader gives the viewer and the benchmark, which the command does not show. */
#include "model/model.h"
#include "support/file.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[] = "/tmp/fastpick-loader-XXXXXX";
static model loaded;

static void enter_scratch(void) {
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0 && mkdir("Maps", S_IRWXU) == 0);
}

static void leave_scratch(void) {
    static const char *const made[] = {"m.obj",           "m.stl", "m.ply", "M.MTL",
                                       "Maps/나무 1.PNG", "Maps",  scratch};
    for (size_t i = 0; i < sizeof made / sizeof *made; i++) {
        remove(made[i]);
    }
    model_free(&loaded);
}

TestSuite(loader, .init = enter_scratch, .fini = leave_scratch);

static void write_text(const char *path, const char *text) {
    cr_assert_null(file_replace(path, text, strlen(text)));
}

static void load(const char *path, model_content content) {
    model_error error;
    model_free(&loaded);
    cr_assert(model_load(path, content, &loaded, &error), "%s", error.message);
}

static void load_with_material(const char *material) {
    write_text("M.MTL", material);
    write_text("m.obj", "mtllib m.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                        "vt 0 0\nvt 1 0\nvt .25 1\nf 1/1 2/2 3/3\n");
    load("m.obj", MODEL_SURFACES);
}

Test(loader, finds_a_texture_named_on_another_system) {
    static const char *const names[] = {"Maps/나무 1.PNG", ".\\maps\\나무 1.png",
                                        "Maps/나무%201.PNG", "C:\\Users\\Me\\Maps\\나무 1.png"};
    uint8_t pixels[] = {10, 20, 30, 255, 40, 50, 60, 128};
    cr_assert_null(image_write_png(names[0], &(image){1, 2, pixels}));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char material[128];
        snprintf(material, sizeof material, "\xEF\xBB\xBFnewmtl wood\r\nmap_Kd %s \r\n", names[i]);
        load_with_material(material);
        cr_assert_eq(loaded.meshes[0].material.texture, 0);
        cr_assert_null(loaded.textures[0].problem, "%s", names[i]);
        cr_assert_arr_eq(loaded.textures[0].picture.pixels, pixels, sizeof pixels);
    }
}

Test(loader, a_missing_texture_is_no_failure) {
    load_with_material("newmtl wood\nKd 1 0.5 0.25\nmap_Kd gone.png\n");
    cr_assert_str_eq(loaded.textures[0].name, "gone.png");
    cr_assert_str_eq(loaded.textures[0].problem, "there is no such file");
    cr_assert_arr_eq(loaded.meshes[0].material.color, ((float[]){1, 0.5F, 0.25F, 1}),
                     4 * sizeof(float));
}

Test(loader, uvs_start_at_the_top_and_normals_are_made_up) {
    load_with_material("newmtl wood\n");
    const model_mesh *mesh = &loaded.meshes[0];
    const fpk_vec2 uvs[] = {{0, 1}, {1, 1}, {0.25F, 0}};
    cr_assert_eq(mesh->material.texture, MODEL_NO_TEXTURE);
    cr_assert_arr_eq(mesh->uvs, uvs, sizeof uvs);
    cr_assert_eq(mesh->normals[2].z, 1);
}

Test(loader, reads_an_embedded_texture) {
    load("/usr/share/assimp/models/glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", MODEL_SURFACES);
    cr_assert_eq(loaded.texture_count, 1);
    cr_assert_null(loaded.textures[0].problem);
    cr_assert_gt(loaded.textures[0].picture.width, 100);
}

Test(loader, replaces_zero_normals) {
    write_text("m.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 0 2 0\n"
                        "vertex 0 0 2\nendloop\nendfacet\nendsolid\n");
    load("m.stl", MODEL_SURFACES);
    cr_assert_eq(loaded.meshes[0].normals[0].x, 1);
}

Test(loader, a_cube_with_shared_corners_has_flat_faces) {
    load("/usr/share/assimp/models/PLY/cube_binary.ply", MODEL_SURFACES);
    const model_mesh *mesh = &loaded.meshes[0];
    cr_assert_eq(mesh->index_count, 36);
    for (size_t i = 0; i < mesh->index_count; i++) {
        const uint32_t *triangle = &mesh->indices[i - i % 3];
        const vec3s normal = to_cglm(mesh->normals[mesh->indices[i]]);
        for (size_t corner = 0; corner < 3; corner++) {
            const vec3s outward = glms_vec3_subs(to_cglm(mesh->positions[triangle[corner]]), 0.5F);
            cr_assert_float_eq(glms_vec3_dot(normal, outward), 0.5F, 1e-6F);
        }
    }
}

Test(loader, welds_equal_vertices_and_no_others) {
    write_text("m.obj", "v 0 0 0\nv 1e-7 0 0\nv 0 1e-7 0\nv 1e-7 0 0\nv nan 0 0\n"
                        "f 1 2 3\nf 3 4 5\n");
    load("m.obj", MODEL_GEOMETRY);
    const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    cr_assert_eq(loaded.meshes[0].vertex_count, 4);
    cr_assert_arr_eq(loaded.meshes[0].indices, indices, sizeof indices);
    cr_assert(isnan(loaded.meshes[0].positions[3].x));
}

static void write_ply_number(FILE *file, const char *format, int32_t number) {
    if (strcmp(format, "ascii") == 0) {
        fprintf(file, "%d ", number);
        return;
    }
    for (unsigned i = 0; i < 4; i++) {
        fputc((uint8_t)((uint32_t)number >> 8 * (strstr(format, "big") ? 3 - i : i)), file);
    }
}

/* Vertex i is at (i / 2, i % 2), so a strip that starts with 1, 0, 3 runs counter-clockwise. */
static void write_strips(const char *format, const char *index_type) {
    static const int32_t records[][12] = {{3, 12, 14, 13},
                                          {10, 1, 0, 3, 2, 5, -1, 5, 4, 7, 6},
                                          {0},
                                          {10, 7, 6, 9, 8, 8, 11, 11, 10, 13, 12}};
    FILE *file = fopen("m.ply", "wb");
    fprintf(file,
            "ply\nformat %s 1.0\nelement vertex 15\nproperty int x\nproperty int y\n"
            "element face 1\nproperty list int int vertex_indices\n"
            "element tristrips 3\nproperty list int %s vertex_indices\nend_header\n",
            format, index_type);
    const char *line_end = strcmp(format, "ascii") == 0 ? "\n" : "";
    for (int32_t i = 0; i < 15; i++) {
        write_ply_number(file, format, i / 2);
        write_ply_number(file, format, i % 2);
        fputs(line_end, file);
    }
    for (size_t i = 0; i < 4; i++) {
        for (int32_t j = 0; j <= records[i][0]; j++) {
            write_ply_number(file, format, records[i][j]);
        }
        fputs(line_end, file);
    }
    cr_assert_eq(fclose(file), 0);
}

Test(loader, reads_ply_strips) {
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    static const float expected[] = {12, 14, 13, 1, 0, 3, 3, 0, 2, 3,  2,  5,  5,  4,  7,
                                     7,  4,  6,  7, 6, 9, 9, 6, 8, 11, 10, 13, 13, 10, 12};
    for (size_t i = 0; i < 6; i++) {
        write_strips(formats[i % 3], i < 3 ? "int" : "uint");
        load("m.ply", MODEL_SURFACES);
        const model_mesh *mesh = &loaded.meshes[0];
        cr_assert_eq(mesh->index_count, sizeof expected / sizeof *expected);
        for (size_t corner = 0; corner < mesh->index_count; corner++) {
            const fpk_vec3 position = mesh->positions[mesh->indices[corner]];
            cr_assert_eq(2 * position.x + position.y, expected[corner]);
            cr_assert_float_eq(mesh->normals[mesh->indices[corner]].z, 1, 1e-6F);
        }
    }
}

Test(loader, a_rewritten_ply_keeps_its_uvs_and_normals) {
    write_text("m.ply",
               "ply\nformat ascii 1.0\nelement vertex 3\nproperty uchar red\nproperty float x\n"
               "property float y\nproperty float nx\nproperty float ny\nproperty float nz\n"
               "element face 1\nproperty list uchar int vertex_indices\n"
               "property list uchar float texcoord\nend_header\n"
               "9 0 0 0 0.6 0.8\n9 2 0 0 0.6 0.8\n9 0 3 0 0.6 0.8\n3 0 1 2 6 0 0 1 0 0.25 1\n");
    const fpk_vec3 positions[] = {{0, 0, 0}, {2, 0, 0}, {0, 3, 0}};
    const fpk_vec2 uvs[] = {{0, 1}, {1, 1}, {0.25F, 0}};
    load("m.ply", MODEL_GEOMETRY);
    cr_assert_arr_eq(loaded.meshes[0].positions, positions, sizeof positions);
    load("m.ply", MODEL_SURFACES);
    cr_assert_arr_eq(loaded.meshes[0].positions, positions, sizeof positions);
    cr_assert_arr_eq(loaded.meshes[0].uvs, uvs, sizeof uvs);
    cr_assert_float_eq(loaded.meshes[0].normals[2].y, 0.6F, 1e-6F);
}
