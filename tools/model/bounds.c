/* Tight bounds take every vertex of every instance, which for a forest of a million trees is too
 * many. Most instances lie inside what the others have set, and their mesh's AABB shows it. */
#include "model/bounds.h"

#include "model/affine.h"
#include "support/aabb.h"

#include <stdlib.h>

typedef struct mesh_outline {
    fpk_box aabb;
    fpk_vec3 extremes[6]; /* a vertex on each face of the AABB */
} mesh_outline;

static fpk_vec3d column_of(const model_instance *instance, size_t column) {
    return vec3d_from_float(to_fpk(glms_vec3(instance->transform.col[column])));
}

static void grow_by_points(model_aabb *bounds, const model_instance *instance,
                           const fpk_vec3 *points, size_t count) {
    const affine to_world = {column_of(instance, 0), column_of(instance, 1), column_of(instance, 2),
                             vec3d_add_scaled(instance->origin, 1, column_of(instance, 3))};
    for (size_t i = 0; i < count; i++) {
        model_aabb_grow(bounds, affine_point(&to_world, vec3d_from_float(points[i])));
    }
}

model_aabb model_instance_bounds(const model *loaded, const model_instance *instance) {
    const model_mesh *mesh = &loaded->meshes[instance->mesh];
    model_aabb bounds = model_aabb_empty();
    grow_by_points(&bounds, instance, mesh->positions, mesh->vertex_count);
    return bounds;
}

static mesh_outline outline_of(const model_mesh *mesh) {
    mesh_outline outline = {.aabb = aabb_empty()};
    for (size_t face = 0; face < 6; face++) {
        outline.extremes[face] = mesh->positions[0];
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const fpk_vec3 point = mesh->positions[i];
        outline.aabb = aabb_grow(outline.aabb, point);
        for (size_t face = 0; face < 6; face++) {
            const vec3s side = to_cglm(face < 3 ? outline.aabb.min : outline.aabb.max);
            if (to_cglm(point).raw[face % 3] == side.raw[face % 3]) {
                outline.extremes[face] = point;
            }
        }
    }
    return outline;
}

static bool lies_inside(model_aabb bounds, const model_instance *instance, fpk_box mesh_aabb) {
    fpk_vec3 corners[8];
    for (unsigned i = 0; i < 8; i++) {
        corners[i] = to_fpk(aabb_corner(mesh_aabb, i));
    }
    model_aabb own = model_aabb_empty();
    grow_by_points(&own, instance, corners, 8);
    return own.min.x >= bounds.min.x && own.min.y >= bounds.min.y && own.min.z >= bounds.min.z &&
           own.max.x <= bounds.max.x && own.max.y <= bounds.max.y && own.max.z <= bounds.max.z;
}

bool bounds_of_model(const model *loaded, model_aabb *bounds) {
    mesh_outline *outlines = calloc(loaded->mesh_count, sizeof *outlines);
    if (!outlines) {
        return false;
    }
    for (size_t i = 0; i < loaded->mesh_count; i++) {
        outlines[i] = outline_of(&loaded->meshes[i]);
    }
    *bounds = model_aabb_empty();
    for (size_t i = 0; i < loaded->instance_count; i++) {
        const model_instance *instance = &loaded->instances[i];
        grow_by_points(bounds, instance, outlines[instance->mesh].extremes, 6);
    }
    for (size_t i = 0; i < loaded->instance_count; i++) {
        const model_instance *instance = &loaded->instances[i];
        const model_mesh *mesh = &loaded->meshes[instance->mesh];
        if (!lies_inside(*bounds, instance, outlines[instance->mesh].aabb)) {
            grow_by_points(bounds, instance, mesh->positions, mesh->vertex_count);
        }
    }
    free(outlines);
    return true;
}
