#include "model/builder.h"

#include "model/bounds.h"
#include "model/error.h"
#include "model/precision.h"
#include "support/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct mesh_extent {
    fpk_vec3d offset;     /* taken from its positions, so every instance adds it again */
    double size;          /* the longest side of its AABB */
    double edge;          /* its longest edge, along an axis; infinite for points */
    double largest_float; /* its largest coordinate if they came as floats, else 0 */
};

/* Returns the array with room for one more, or NULL. It doubles when `count` is a power of 2. */
static void *grow(const model_builder *builder, void *array, size_t count, size_t item_size) {
    void *grown = count & (count - 1) ? array : realloc(array, (count ? 2 * count : 1) * item_size);
    if (!grown) {
        model_fail(builder->error, "out of memory");
    }
    return grown;
}

static double longest_edge(const mesh_source *source) {
    const size_t corners = model_corner_count(source->topology);
    double longest = corners == 1 ? INFINITY : 0;
    for (size_t i = 0; corners > 1 && i < source->index_count; i += corners) {
        for (size_t j = 1; j < corners; j++) {
            const double length = vec3d_max_abs(vec3d_subtract(
                source->positions[source->indices[i + j]], source->positions[source->indices[i]]));
            longest = length > longest ? length : longest;
        }
    }
    return longest;
}

static mesh_extent measure_mesh(const mesh_source *source) {
    model_aabb aabb = model_aabb_empty();
    for (size_t i = 0; i < source->index_count; i++) {
        model_aabb_grow(&aabb, source->positions[source->indices[i]]);
    }
    const double reach = model_aabb_reach(aabb);
    mesh_extent extent = {.size = model_aabb_size(aabb),
                          .edge = longest_edge(source),
                          .largest_float = source->from_floats ? reach : 0};
    if (is_far_from_zero(reach, extent.size) && reach < FPK_MAX_ORIGIN) {
        /* Two floats that are this close have an exact difference. */
        const fpk_vec3d center = model_aabb_center(aabb);
        extent.offset = source->from_floats ? vec3d_from_float(vec3d_to_float(center)) : center;
    }
    return extent;
}

bool builder_add_mesh(model_builder *builder, const mesh_source *source) {
    model *result = builder->result;
    if (source->index_count / model_corner_count(source->topology) > FPK_MAX_PRIMITIVES) {
        return model_fail(builder->error, "a mesh has more than the limit of %u primitives",
                          FPK_MAX_PRIMITIVES);
    }
    const size_t index = result->mesh_count;
    mesh_extent *extents = grow(builder, builder->extents, index, sizeof *extents);
    if (!extents) {
        return false;
    }
    builder->extents = extents;
    model_mesh *meshes = grow(builder, result->meshes, index, sizeof *meshes);
    if (!meshes) {
        return false;
    }
    result->meshes = meshes;
    result->mesh_count++;
    extents[index] = measure_mesh(source);
    return mesh_weld(source, extents[index].offset, builder->content, &meshes[index]) ||
           model_fail(builder->error, "out of memory");
}

model_texture *builder_add_texture(model_builder *builder, const char *name) {
    model *result = builder->result;
    model_texture *all = grow(builder, result->textures, result->texture_count, sizeof *all);
    if (!all) {
        return NULL;
    }
    result->textures = all;
    model_texture *added = &all[result->texture_count++];
    *added = (model_texture){.name = text_copy(name)};
    if (!added->name) {
        model_fail(builder->error, "out of memory");
        return NULL;
    }
    return added;
}

static bool fits_floats(fpk_vec3d v) {
    return fabs(v.x) <= FLT_MAX && fabs(v.y) <= FLT_MAX && fabs(v.z) <= FLT_MAX;
}

static vec4s to_column(fpk_vec3d v, float last) {
    return glms_vec4(to_cglm(vec3d_to_float(v)), last);
}

/* Notes whether the instance needs an origin, and whether it came too coarse for one to help. */
static void judge_precision(model_builder *builder, const mesh_extent *extent,
                            const affine *transform, fpk_vec3d origin, double float_translation) {
    const double scale = affine_scale(transform);
    const double size = scale * extent->size;
    const double largest_float = fmax(float_translation, scale * extent->largest_float);
    builder->largest_float = fmax(builder->largest_float, largest_float);
    builder->has_coarse_instance |=
        scale > 0 && floats_blur_instance(largest_float, size, scale * extent->edge);
    builder->result->has_origins |= instance_is_far_from_zero(vec3d_max_abs(origin), size);
}

bool builder_check_object_count(const model_builder *builder, size_t count) {
    return count <= FPK_MAX_OBJECTS ||
           model_fail(builder->error, "it has more than the limit of %u objects", FPK_MAX_OBJECTS);
}

/* Until builder_finish, an instance's whole translation is in its origin. */
bool builder_add_instance(model_builder *builder, const char *name, uint32_t mesh,
                          const affine *transform, double float_translation) {
    model *result = builder->result;
    const mesh_extent *extent = &builder->extents[mesh];
    const fpk_vec3d origin =
        vec3d_add_scaled(builder->shift, 1, affine_point(transform, extent->offset));
    if (!fits_floats(transform->x) || !fits_floats(transform->y) || !fits_floats(transform->z) ||
        !fits_floats(origin)) {
        return model_fail(builder->error, "the transform of \"%s\" is not finite", name);
    }
    if (!builder_check_object_count(builder, result->instance_count + 1)) {
        return false;
    }
    model_instance *all = grow(builder, result->instances, result->instance_count, sizeof *all);
    if (!all) {
        return false;
    }
    result->instances = all;
    judge_precision(builder, extent, transform, origin, float_translation);
    model_instance *added = &all[result->instance_count++];
    *added = (model_instance){.name = text_copy(name), .mesh = mesh, .origin = origin};
    added->transform = (mat4s){.col = {to_column(transform->x, 0), to_column(transform->y, 0),
                                       to_column(transform->z, 0), to_column((fpk_vec3d){0}, 1)}};
    return added->name || model_fail(builder->error, "out of memory");
}

static void move_origins_into_transforms(model *result) {
    for (size_t i = 0; i < result->instance_count; i++) {
        model_instance *instance = &result->instances[i];
        instance->transform.col[3] = to_column(instance->origin, 1);
        instance->origin = (fpk_vec3d){0};
    }
}

static void warn_of_precision(const model_builder *builder) {
    const bool is_shifted = vec3d_max_abs(builder->shift) > 0;
    model_error *warning = &builder->result->precision_warning;
    snprintf(warning->message, sizeof warning->message,
             "its coordinates reach %.2g%s and are read as floats, which are %.2g apart there; "
             "%s for finer hits",
             builder->largest_float, is_shifted ? " from its centre" : "",
             ldexp(FLT_EPSILON, ilogb(builder->largest_float)),
             is_shifted ? "split it" : "export it nearer to zero");
}

bool builder_finish(model_builder *builder) {
    model *result = builder->result;
    if (result->instance_count == 0) {
        return model_fail(builder->error, "it holds no geometry");
    }
    if (!bounds_of_model(result, &result->world_bounds)) {
        return model_fail(builder->error, "out of memory");
    }
    const model_aabb world = result->world_bounds;
    if (world.min.x > world.max.x) {
        return model_fail(builder->error, "it holds no finite vertex");
    }
    result->has_origins |= is_far_from_zero(model_aabb_reach(world), model_aabb_size(world));
    result->has_origins &= model_aabb_reach(world) < FPK_MAX_ORIGIN;
    if (result->has_origins) {
        result->origin = model_aabb_center(world);
    } else {
        move_origins_into_transforms(result);
    }
    result->bounds = (fpk_box){vec3d_to_float(vec3d_subtract(world.min, result->origin)),
                               vec3d_to_float(vec3d_subtract(world.max, result->origin))};
    if (builder->has_coarse_instance ||
        floats_blur_model(builder->largest_float, model_aabb_size(world))) {
        warn_of_precision(builder);
    }
    return true;
}

void builder_free(model_builder *builder) {
    free(builder->extents);
}
