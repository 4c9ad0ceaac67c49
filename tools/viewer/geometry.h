/* Growable vertex and index arrays, and builders of the shapes that the viewer draws. */
#ifndef FASTPICK_VIEWER_GEOMETRY_H
#define FASTPICK_VIEWER_GEOMETRY_H

#include "gpu.h"

#define FULL_TURN 6.2831853F
#define WHITE 0xFFFFFFFFU

/* Zeroed, it is empty. Surfaces have indices; strokes and flat quads have none. */
struct geometry {
    struct vertex *vertices;
    size_t vertex_count, vertex_capacity;
    uint32_t *indices;
    size_t index_count, index_capacity;
};

struct pen {
    rgba color;
    float width; /* logical pixels */
    bool on_top;
};

void geometry_free(struct geometry *geometry);

void geometry_add_vertex(struct geometry *geometry, struct vertex vertex);
/* Two triangles with no indices, from four corners in order around the quad. */
void geometry_add_quad(struct geometry *geometry, const struct vertex corners[4]);

/* A line of constant width on screen, or a dot if the ends are the same. */
void geometry_add_stroke(struct geometry *geometry, vec3s from, vec3s to, struct pen pen);
/* Its colour goes from the pen's to `end_color`. */
void geometry_add_fading_stroke(struct geometry *geometry, vec3s from, vec3s to, struct pen pen,
                                rgba end_color);

/* A triangle among the strokes, which like them is drawn over a face that it lies on. */
void geometry_add_filled_triangle(struct geometry *geometry, const vec3s corners[3],
                                  struct pen pen);

/* From -1 to 1 on x and y, facing +z, then transformed. It shows a texture once, upright. */
void geometry_add_square(struct geometry *geometry, mat4s transform);
/* From -1 to 1. */
void geometry_add_cube(struct geometry *geometry);

/* Turns a profile of (radius, height) about the y axis; the outside is on the profile's right.
 * A repeated point makes a crease. */
void geometry_add_lathe(struct geometry *geometry, const fpk_vec2 *profile, size_t count,
                        uint32_t segments);
/* About the y axis, with its centres at y = -half_length and half_length; 0 makes a sphere. */
void geometry_add_capsule(struct geometry *geometry, float radius, float half_length,
                          uint32_t segments);

#endif
