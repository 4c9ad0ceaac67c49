/* Affine matrices in the library's layout, made without trigonometry. */
#ifndef SUPPORT_TRANSFORMS_H
#define SUPPORT_TRANSFORMS_H

#include "rng.h"
#include "vec3l.h"

typedef struct matrix {
    float m[16];
} matrix;

typedef enum transform_kind {
    TRANSFORM_TRANSLATED,
    TRANSFORM_RIGID,
    TRANSFORM_STRETCHED,
    TRANSFORM_MIRRORED,
    TRANSFORM_SHEARED,
    TRANSFORM_FLATTENED, /* one object axis is scaled to zero */
    TRANSFORM_KIND_COUNT
} transform_kind;

matrix matrix_identity(void);
matrix matrix_translation(fpk_vec3 offset);
matrix matrix_scaling(fpk_vec3 factors);

/* Applies `second` after `first`. */
matrix matrix_then(matrix first, matrix second);

matrix matrix_placed(matrix transform, fpk_vec3 position);
fpk_vec3 matrix_position(const matrix *transform);
vec3l matrix_vector(const matrix *transform, vec3l vector);
vec3l matrix_point(const matrix *transform, vec3l point);

matrix random_rotation(rng *random);

/* Scales by 0.4 to 1.6, and moves to within `extent` of the origin on each axis. */
matrix random_transform(rng *random, transform_kind kind, float extent);

#endif
