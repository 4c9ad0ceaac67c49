/* From picks to colours. Depth and cost are scaled to the range of the whole picture, so until
 * shade_finish, a pixel's four bytes hold the value itself. */
#ifndef FASTPICK_CLI_SHADE_H
#define FASTPICK_CLI_SHADE_H

#include "options.h"
#include "support/image.h"

#include <fastpick/query.h>

typedef struct shader {
    render_mode mode;
    float lowest, highest; /* of the values so far */
} shader;

vec3s object_color(uint64_t object);

shader shader_make(render_mode mode);

/* `cost` matters only in that mode, and `cursor` only for the hatching of caps. */
void shade_pixel(shader *state, fpk_vec2 cursor, const fpk_ray *ray, const fpk_hit *hit,
                 uint32_t cost, uint8_t *pixel);

void shade_finish(const shader *state, image *picture);

#endif
