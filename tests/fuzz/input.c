#include "input.h"

#include "support/vec.h"

#include <string.h>

uint32_t take_byte(input *bytes) {
    if (bytes->left == 0) {
        return 0;
    }
    bytes->left--;
    return *bytes->next++;
}

static float take_bits(input *bytes) {
    uint32_t bits = 0;
    for (size_t i = 0; i < 4; i++) {
        bits = bits << 8U | take_byte(bytes);
    }
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float take_number(input *bytes) {
    const uint32_t code = take_byte(bytes);
    const float sign = code % 2 ? -1 : 1;
    if (code < 96) {
        return sign * (float)(code / 2U % 3U);
    }
    if (code < 192) {
        return sign * (float)(code / 2U % 12U) / 4;
    }
    if (code < 240) {
        return rng_range(&(rng){code << 8U | take_byte(bytes)}, -3, 3);
    }
    if (code < 248) {
        return nextafterf((float)(take_byte(bytes) % 17) / 4 - 2, sign * INFINITY);
    }
    if (code < 254) {
        return ldexpf(sign, (int)take_byte(bytes) - 140);
    }
    return take_bits(bytes);
}

static fpk_vec3 take_vector(input *bytes) {
    const float x = take_number(bytes);
    const float y = take_number(bytes);
    return vec(x, y, take_number(bytes));
}

fpk_vec3 take_point(input *bytes) {
    return vec_scale(take_vector(bytes), bytes->scale);
}

fpk_ray take_ray(input *bytes) {
    const uint32_t form = take_byte(bytes);
    const fpk_vec3 origin = take_point(bytes);
    fpk_ray ray = form % 4 > 0 ? ray_towards(origin, take_point(bytes))
                               : fpk_ray_make(origin, take_vector(bytes));
    if (form >= 192) {
        ray.t_min = take_number(bytes);
    }
    if (form % 64 >= 48) {
        ray.t_max = take_number(bytes);
    }
    return ray;
}

matrix take_transform(input *bytes) {
    const uint32_t form = take_byte(bytes);
    rng random = {form};
    matrix linear = matrix_identity();
    switch (form % 6) {
    case 0:
        return linear;
    case 1:
        linear = matrix_scaling(take_vector(bytes));
        break;
    case 2:
        linear = matrix_then(matrix_scaling(take_vector(bytes)), random_rotation(&random));
        break;
    case 3:
        linear = random_transform(&random, (transform_kind)(form / 6 % TRANSFORM_KIND_COUNT), 0);
        break;
    case 4:
        for (size_t i = 0; i < 9; i++) {
            linear.m[i + i / 3] = take_number(bytes);
        }
        break;
    default:
        break;
    }
    return matrix_placed(linear, take_point(bytes));
}

static tracked_object take_shape(input *bytes, const geometry *shapes, size_t shape_count) {
    const uint32_t form = take_byte(bytes);
    if (form % 5 < 2) {
        return mesh_object(&shapes[form / 5 % shape_count]);
    }
    const fpk_vec3 a = take_point(bytes);
    const float size = take_number(bytes) * bytes->scale;
    const float radius = form < 240 ? fabsf(size) : size;
    if (form % 5 == 2) {
        return sphere_object(a, radius);
    }
    const fpk_vec3 b = take_point(bytes);
    if (form % 5 == 3) {
        return capsule_object(a, b, radius);
    }
    return box_object(a, form < 240 ? vec_add(a, vec(fabsf(b.x), fabsf(b.y), fabsf(b.z))) : b);
}

tracked_object take_object(input *bytes, const geometry *shapes, size_t shape_count) {
    tracked_object object = take_shape(bytes, shapes, shape_count);
    object.transform = take_transform(bytes);
    const uint32_t style = take_byte(bytes);
    randomize_attributes(&(rng){style}, &object);
    object.desc.pixel_radius = 0.75F * (float)(style % 3);
    object.desc.depth_bias = style % 4 == 1 ? 0.25F * bytes->scale : 0;
    return object;
}

geometry take_geometry(input *bytes) {
    const uint32_t form = take_byte(bytes);
    rng random = {form};
    if (form >= 192) {
        geometry stock = form % 2 ? geometry_blob(&random, 1 + form / 2 % 3, 0.3F)
                                  : geometry_lattice(&random, form - 190, 2);
        geometry_move(&stock, bytes->scale, vec(0, 0, 0));
        return stock;
    }
    const uint32_t vertex_count = 3 + form % 8;
    const fpk_topology topology = form % 5 > 0 ? FPK_TRIANGLES : (fpk_topology)(1 + form % 2);
    geometry shape = geometry_blank(vertex_count, (3 - (size_t)topology) * (form / 8));
    shape.topology = topology;
    for (size_t i = 0; i < shape.vertex_count; i++) {
        shape.vertices[i] = take_point(bytes);
    }
    for (size_t i = 0; i < shape.index_count; i++) {
        const uint32_t code = take_byte(bytes);
        shape.indices[i] = code < 255 ? code % vertex_count : code;
    }
    return shape;
}

flat_set take_flat_set(input *bytes) {
    const uint32_t form = take_byte(bytes);
    const flat_set set =
        flat_random(&(rng){form}, (flat_kind)(form % 3), 1 + form / 3 % 20, bytes->scale);
    for (size_t i = 0; i <= form / 64; i++) {
        fpk_vec3 row[3];
        for (size_t k = 0; k < 3; k++) {
            row[k] = take_point(bytes);
        }
        flat_put(&set, take_byte(bytes) % set.count, row);
    }
    return set;
}
