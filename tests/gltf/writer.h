/* Writes small glTF files in a scratch folder, and loads them. In JSON, ' stands for ". */
#ifndef FASTPICK_TESTS_GLTF_WRITER_H
#define FASTPICK_TESTS_GLTF_WRITER_H

#include "model/model.h"
#include "support/printf_like.h"

/* A scene of node 0, and a mesh 0 whose positions are accessor 0. */
#define ONE_SCENE "'scene':0,'scenes':[{'nodes':[0]}],"
#define ONE_NODE ONE_SCENE "'nodes':[{'mesh':0}],"
#define ONE_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"

extern model loaded;

/* A suite's .init and .fini. */
void writer_begin(void);
void writer_end(void);

/* These number what they add from 0. */
void add_view(const void *bytes, size_t size, size_t stride);
PRINTF_LIKE(1) void add_accessor(const char *members, ...);

/* A view and an accessor of it. `type` is such as "VEC3". */
void add_floats(const char *type, size_t count, const float *values, size_t size);
#define ADD_FLOATS(type, count, ...)                                                               \
    add_floats(type, count, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}))

/* The same for the corners (0, 0, 0), (1, 0, 0) and (0, 1, 0). */
void add_triangle(void);

/* The file m.gltf, with those members beside what was added, which it then forgets. */
PRINTF_LIKE(1) void write_gltf(const char *members, ...);

/* The file m.glb, whose JSON is followed by `padding` bytes, `counted` of them within its chunk.
 * Returns the file's size. */
size_t write_glb(const char *members, size_t padding, size_t counted);

void write_text(const char *path, const char *json);

void load(const char *path, model_content content);
void expect_refusal(const char *path, const char *words);

/* Of a corner of an instance's primitives, in world space. */
void expect_corner(size_t instance, size_t corner, double x, double y, double z);

#endif
