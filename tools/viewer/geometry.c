#include "geometry.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>

void geometry_free(struct geometry *geometry) {
    free(geometry->vertices);
    free(geometry->indices);
    *geometry = (struct geometry){0};
}

void geometry_add_vertex(struct geometry *geometry, struct vertex vertex) {
    geometry->vertices = reserve(geometry->vertices, &geometry->vertex_capacity,
                                 geometry->vertex_count + 1, sizeof vertex);
    geometry->vertices[geometry->vertex_count++] = vertex;
}

static const size_t quad_corners[] = {0, 1, 2, 0, 2, 3};

void geometry_add_quad(struct geometry *geometry, const struct vertex corners[4]) {
    for (size_t i = 0; i < COUNT_OF(quad_corners); i++) {
        geometry_add_vertex(geometry, corners[quad_corners[i]]);
    }
}

static void index_quad(struct geometry *geometry, const size_t corners[4]) {
    geometry->indices = reserve(geometry->indices, &geometry->index_capacity,
                                geometry->index_count + COUNT_OF(quad_corners), sizeof(uint32_t));
    for (size_t i = 0; i < COUNT_OF(quad_corners); i++) {
        geometry->indices[geometry->index_count++] = (uint32_t)corners[quad_corners[i]];
    }
}

static float lift_of(struct pen pen) {
    return pen.on_top ? 0.9999F : 0;
}

void geometry_add_fading_stroke(struct geometry *geometry, vec3s from, vec3s to, struct pen pen,
                                rgba end_color) {
    const vec3s direction = vec3_normalize(glms_vec3_sub(to, from));
    const float half = pen.width / 2;
    const float cap = vec3_length(direction) > 0 ? 0 : half;
    const float lift = lift_of(pen);
    const fpk_vec3 along = to_fpk(direction);
    const struct vertex corners[] = {{to_fpk(from), along, {-half, -cap}, pen.color, lift},
                                     {to_fpk(to), along, {-half, cap}, end_color, lift},
                                     {to_fpk(to), along, {half, cap}, end_color, lift},
                                     {to_fpk(from), along, {half, -cap}, pen.color, lift}};
    geometry_add_quad(geometry, corners);
}

void geometry_add_stroke(struct geometry *geometry, vec3s from, vec3s to, struct pen pen) {
    geometry_add_fading_stroke(geometry, from, to, pen, pen.color);
}

void geometry_add_filled_triangle(struct geometry *geometry, const vec3s corners[3],
                                  struct pen pen) {
    for (size_t i = 0; i < 3; i++) {
        geometry_add_vertex(geometry, (struct vertex){.position = to_fpk(corners[i]),
                                                      .color = pen.color,
                                                      .lift = lift_of(pen)});
    }
}

void geometry_add_square(struct geometry *geometry, mat4s transform) {
    static const fpk_vec2 uvs[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const vec3s normal = glms_mat4_mulv3(transform, (vec3s){{0, 0, 1}}, 0);
    const size_t first = geometry->vertex_count;
    for (size_t i = 0; i < COUNT_OF(uvs); i++) {
        const vec3s corner = {{2 * uvs[i].x - 1, 1 - 2 * uvs[i].y, 0}};
        const vec3s position = glms_mat4_mulv3(transform, corner, 1);
        geometry_add_vertex(geometry,
                            (struct vertex){to_fpk(position), to_fpk(normal), uvs[i], WHITE, 0});
    }
    index_quad(geometry, (size_t[]){first, first + 1, first + 2, first + 3});
}

void geometry_add_cube(struct geometry *geometry) {
    static const fpk_vec3 normals[] = {{-1, 0, 0}, {1, 0, 0},  {0, -1, 0},
                                       {0, 1, 0},  {0, 0, -1}, {0, 0, 1}};
    for (size_t face = 0; face < COUNT_OF(normals); face++) {
        const vec3s z = to_cglm(normals[face]);
        const vec3s y = z.y == 0 ? (vec3s){{0, 1, 0}} : (vec3s){{0, 0, -1}};
        const vec3s x = glms_vec3_cross(y, z);
        geometry_add_square(geometry, (mat4s){.col = {glms_vec4(x, 0), glms_vec4(y, 0),
                                                      glms_vec4(z, 0), glms_vec4(z, 1)}});
    }
}

static float path_length(const fpk_vec2 *points, size_t count) {
    float length = 0;
    for (size_t i = 1; i < count; i++) {
        length += hypotf(points[i].x - points[i - 1].x, points[i].y - points[i - 1].y);
    }
    return length;
}

void geometry_add_lathe(struct geometry *geometry, const fpk_vec2 *profile, size_t count,
                        uint32_t segments) {
    for (size_t ring = 0; ring < count; ring++) {
        const fpk_vec2 point = profile[ring];
        const fpk_vec2 before = profile[ring > 0 ? ring - 1 : ring];
        const fpk_vec2 after = profile[ring + 1 < count ? ring + 1 : ring];
        const fpk_vec2 outward = {after.y - before.y, before.x - after.x};
        const float v = 1 - path_length(profile, ring + 1) / path_length(profile, count);
        for (uint32_t i = 0; i <= segments; i++) {
            /* The seam repeats the first position exactly, so that the mesh is closed. */
            const float angle = FULL_TURN * (float)(i < segments ? i : 0) / (float)segments;
            const float x = sinf(angle);
            const float z = cosf(angle);
            const struct vertex vertex = {.position = {point.x * x, point.y, point.x * z},
                                          .normal = to_fpk(vec3_normalize(
                                              (vec3s){{outward.x * x, outward.y, outward.x * z}})),
                                          .uv = {(float)i / (float)segments, v},
                                          .color = WHITE};
            const size_t here = geometry->vertex_count;
            geometry_add_vertex(geometry, vertex);
            if (ring > 0 && i > 0) {
                const size_t below = here - segments - 1;
                index_quad(geometry, (size_t[]){below - 1, below, here, here - 1});
            }
        }
    }
}

void geometry_add_capsule(struct geometry *geometry, float radius, float half_length,
                          uint32_t segments) {
    const size_t steps = segments / 4;
    const size_t count = 2 * steps + (half_length > 0 ? 2 : 1);
    fpk_vec2 *profile = allocate(count, sizeof *profile);
    for (size_t i = 0; i <= steps; i++) {
        const float angle = FULL_TURN / 4 * (float)i / (float)steps;
        const fpk_vec2 top = {radius * sinf(angle), half_length + radius * cosf(angle)};
        profile[i] = (fpk_vec2){top.x, -top.y};
        profile[count - 1 - i] = top;
    }
    geometry_add_lathe(geometry, profile, count, segments);
    free(profile);
}
