#include "writer.h"

#include "support/file.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TEXT_SIZE 4096

model loaded;
static char scratch[] = "/tmp/fastpick-gltf-XXXXXX";
static struct {
    uint8_t bytes[1024];
    size_t size, view_count;
    char views[TEXT_SIZE], accessors[TEXT_SIZE]; /* each item has a comma before it */
} added;

void writer_begin(void) {
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0);
}

void writer_end(void) {
    static const char *const made[] = {"m.gltf", "m.glb", "m 1.bin", "m.png", "m", scratch};
    for (size_t i = 0; i < sizeof made / sizeof *made; i++) {
        remove(made[i]);
    }
    model_free(&loaded);
}

PRINTF_LIKE(2) static void append(char *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = strlen(text);
    cr_assert_lt(length + (size_t)vsnprintf(text + length, TEXT_SIZE - length, format, arguments),
                 TEXT_SIZE);
    va_end(arguments);
}

void add_view(const void *bytes, size_t size, size_t stride) {
    cr_assert_leq(added.size + size, sizeof added.bytes);
    append(added.views, ",{'buffer':0,'byteOffset':%zu,'byteLength':%zu", added.size, size);
    append(added.views, stride ? ",'byteStride':%zu}" : "}", stride);
    memcpy(added.bytes + added.size, bytes, size);
    added.size += size;
    added.view_count++;
}

void add_accessor(const char *members, ...) {
    char text[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, members);
    vsnprintf(text, sizeof text, members, arguments);
    va_end(arguments);
    append(added.accessors, ",{%s}", text);
}

void add_floats(const char *type, size_t count, const float *values, size_t size) {
    add_accessor("'bufferView':%zu,'componentType':5126,'type':'%s','count':%zu", added.view_count,
                 type, count);
    add_view(values, size, 0);
}

void add_triangle(void) {
    ADD_FLOATS("VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

static void double_quotes(char *json) {
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
}

static void compose(char *json, const char *members, const char *uri) {
    *json = '\0';
    append(json,
           "{'asset':{'version':'2.0'},%s,\n'accessors':[%s],'bufferViews':[%s],"
           "'buffers':[{%s'byteLength':%zu}]}",
           members, added.accessors + 1, added.views + 1, uri, added.size);
    double_quotes(json);
}

void write_text(const char *path, const char *json) {
    char *text = strdup(json);
    double_quotes(text);
    cr_assert_null(file_replace(path, text, strlen(text)));
    free(text);
}

void write_gltf(const char *members, ...) {
    char text[TEXT_SIZE];
    char json[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, members);
    vsnprintf(text, sizeof text, members, arguments);
    va_end(arguments);
    compose(json, text, "'uri':'m%201.bin',");
    write_text("m.gltf", json);
    cr_assert_null(file_replace("m 1.bin", added.bytes, added.size));
    memset(&added, 0, sizeof added);
}

size_t write_glb(const char *members, size_t padding, size_t counted) {
    char json[TEXT_SIZE];
    compose(json, members, "");
    const uint32_t json_size = (uint32_t)(strlen(json) + counted);
    append(json, "%*s", (int)padding, "");
    const uint32_t size = (uint32_t)(28 + strlen(json) + added.size);
    FILE *file = fopen("m.glb", "wb");
    fwrite((uint32_t[]){0x46546C67, 2, size, json_size, 0x4E4F534A}, 4, 5, file);
    fputs(json, file);
    fwrite((uint32_t[]){(uint32_t)added.size, 0x4E4942}, 4, 2, file);
    fwrite(added.bytes, 1, added.size, file);
    cr_assert_eq(fclose(file), 0);
    memset(&added, 0, sizeof added);
    return size;
}

void load(const char *path, model_content content) {
    model_error error;
    model_free(&loaded);
    cr_assert(model_load(path, content, &loaded, &error), "%s", error.message);
}

void expect_refusal(const char *path, const char *words) {
    model_error error;
    model_free(&loaded);
    cr_assert_not(model_load(path, MODEL_GEOMETRY, &loaded, &error), "wanted: %s", words);
    cr_assert(strstr(error.message, words), "wanted \"%s\" in: %s", words, error.message);
}

void expect_corner(size_t instance, size_t corner, double x, double y, double z) {
    cr_assert_lt(instance, loaded.instance_count);
    const model_instance *placed = &loaded.instances[instance];
    const model_mesh *mesh = &loaded.meshes[placed->mesh];
    cr_assert_lt(corner, mesh->index_count);
    const vec3s local = to_cglm(mesh->positions[mesh->indices[corner]]);
    const vec3s moved = glms_mat4_mulv3(placed->transform, local, 1);
    const fpk_vec3d found = {placed->origin.x + moved.x, placed->origin.y + moved.y,
                             placed->origin.z + moved.z};
    const double error = fabs(found.x - x) + fabs(found.y - y) + fabs(found.z - z);
    cr_assert(error < 1e-4, "corner %zu of instance %zu is at %.12g, %.12g, %.12g", corner,
              instance, found.x, found.y, found.z);
}
