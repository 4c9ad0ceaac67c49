#include "transforms.h"

#include "vec.h"

matrix matrix_identity(void) {
    return matrix_scaling(vec(1, 1, 1));
}

matrix matrix_translation(fpk_vec3 offset) {
    return matrix_placed(matrix_identity(), offset);
}

matrix matrix_scaling(fpk_vec3 factors) {
    return (matrix){{[0] = factors.x, [5] = factors.y, [10] = factors.z, [15] = 1}};
}

matrix matrix_then(matrix first, matrix second) {
    matrix product = {{0}};
    for (size_t i = 0; i < 16; i++) {
        for (size_t k = 0; k < 4; k++) {
            product.m[i] += second.m[4 * k + i % 4] * first.m[i - i % 4 + k];
        }
    }
    return product;
}

matrix matrix_placed(matrix transform, fpk_vec3 position) {
    transform.m[12] = position.x;
    transform.m[13] = position.y;
    transform.m[14] = position.z;
    return transform;
}

fpk_vec3 matrix_position(const matrix *transform) {
    return vec(transform->m[12], transform->m[13], transform->m[14]);
}

vec3l matrix_vector(const matrix *transform, vec3l vector) {
    const float *m = transform->m;
    return (vec3l){vec3l_dot((vec3l){m[0], m[4], m[8]}, vector),
                   vec3l_dot((vec3l){m[1], m[5], m[9]}, vector),
                   vec3l_dot((vec3l){m[2], m[6], m[10]}, vector)};
}

vec3l matrix_point(const matrix *transform, vec3l point) {
    return vec3l_add(matrix_vector(transform, point), to_vec3l(matrix_position(transform)));
}

/* From a quaternion of any length. */
matrix random_rotation(rng *random) {
    const fpk_vec3 q = rng_direction(random);
    const float w = rng_range(random, -1.5F, 1.5F);
    const float s = 2 / (1 + w * w);
    return (matrix){{1 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + w * q.z),
                     s * (q.x * q.z - w * q.y), 0, s * (q.x * q.y - w * q.z),
                     1 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z + w * q.x), 0,
                     s * (q.x * q.z + w * q.y), s * (q.y * q.z - w * q.x),
                     1 - s * (q.x * q.x + q.y * q.y), 0, 0, 0, 0, 1}};
}

static matrix random_deformation(rng *random, transform_kind kind) {
    matrix shape = matrix_scaling(vec_add(vec(1, 1, 1), rng_point(random, 0.6F)));
    const size_t diagonal = (size_t)5 * rng_below(random, 3);
    if (kind == TRANSFORM_MIRRORED) {
        shape.m[diagonal] *= -1;
    } else if (kind == TRANSFORM_FLATTENED) {
        shape.m[diagonal] = 0;
    } else if (kind == TRANSFORM_SHEARED) {
        shape.m[4] = rng_range(random, -1, 1);
        shape.m[8] = rng_range(random, -1, 1);
        shape.m[9] = rng_range(random, -1, 1);
    }
    return shape;
}

matrix random_transform(rng *random, transform_kind kind, float extent) {
    matrix linear = kind == TRANSFORM_TRANSLATED ? matrix_identity() : random_rotation(random);
    if (kind != TRANSFORM_TRANSLATED && kind != TRANSFORM_RIGID) {
        linear = matrix_then(random_deformation(random, kind), linear);
    }
    return matrix_placed(linear, rng_point(random, extent));
}
