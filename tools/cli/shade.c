#include "shade.h"

#include "support/vector.h"

#include <math.h>
#include <string.h>

#define NO_VALUE (-1.0F)
#define HATCH_PERIOD 7 /* pixels */
#define HATCH_WIDTH 2

static const vec3s background = {{0.11F, 0.12F, 0.15F}};

static void store(vec3s color, uint8_t *pixel) {
    pixel[0] = (uint8_t)lroundf(255 * color.x);
    pixel[1] = (uint8_t)lroundf(255 * color.y);
    pixel[2] = (uint8_t)lroundf(255 * color.z);
    pixel[3] = 255;
}

/* Steps of the golden ratio around the hue circle give consecutive objects distinct colours. */
vec3s object_color(uint64_t object) {
    const float third = 120 * RADIANS_PER_DEGREE;
    const float hue = 3 * third * (float)fmod(0.58 + 0.6180339887498949 * (double)object, 1);
    return (vec3s){{0.74F + 0.25F * cosf(hue), 0.74F + 0.25F * cosf(hue - third),
                    0.74F + 0.25F * cosf(hue + third)}};
}

/* Diffuse shading, with the light at the eye. Caps are hatched, as in a drawing. */
static vec3s lit_object_color(fpk_vec2 cursor, const fpk_ray *ray, const fpk_hit *hit) {
    const float facing =
        fminf(fabsf(glms_vec3_dot(to_cglm(ray->direction), to_cglm(hit->normal))), 1);
    const bool on_hatch =
        hit->on_cap && (uint32_t)(cursor.x + cursor.y) % HATCH_PERIOD < HATCH_WIDTH;
    return glms_vec3_scale(object_color(hit->user_data),
                           (on_hatch ? 0.5F : 1) * (0.3F + 0.7F * facing));
}

static vec3s normal_color(vec3s normal) {
    return glms_vec3_scale(glms_vec3_adds(normal, 1), 0.5F);
}

/* From dark through purple and orange to pale yellow, brighter all the way. */
static vec3s heat_color(float share) {
    static const vec3s stops[] = {{{0.02F, 0.02F, 0.08F}},
                                  {{0.33F, 0.08F, 0.45F}},
                                  {{0.74F, 0.22F, 0.33F}},
                                  {{0.97F, 0.56F, 0.06F}},
                                  {{0.99F, 0.99F, 0.70F}}};
    const float place = 4 * share;
    const size_t below = (size_t)fminf(place, 3);
    const float blend = place - (float)below;
    return glms_vec3_add(glms_vec3_scale(stops[below], 1 - blend),
                         glms_vec3_scale(stops[below + 1], blend));
}

static vec3s value_color(const shader *state, float value) {
    if (value == NO_VALUE) {
        return background;
    }
    if (state->mode == MODE_COST) {
        return heat_color(value / fmaxf(state->highest, 1));
    }
    const float range = state->highest - state->lowest;
    const float grey = 1 - 0.75F * (range > 0 ? (value - state->lowest) / range : 0);
    return (vec3s){{grey, grey, grey}};
}

static void keep_value(shader *state, float value, uint8_t *pixel) {
    memcpy(pixel, &value, sizeof value);
    if (value != NO_VALUE) {
        state->lowest = fminf(state->lowest, value);
        state->highest = fmaxf(state->highest, value);
    }
}

shader shader_make(render_mode mode) {
    return (shader){.mode = mode, .lowest = INFINITY, .highest = 0};
}

void shade_pixel(shader *state, fpk_vec2 cursor, const fpk_ray *ray, const fpk_hit *hit,
                 uint32_t cost, uint8_t *pixel) {
    switch (state->mode) {
    case MODE_OBJECTS:
        store(hit->found ? lit_object_color(cursor, ray, hit) : background, pixel);
        break;
    case MODE_NORMALS:
        store(hit->found ? normal_color(to_cglm(hit->normal)) : background, pixel);
        break;
    case MODE_DEPTH:
        keep_value(state, hit->found ? hit->t : NO_VALUE, pixel);
        break;
    case MODE_COST:
        keep_value(state, (float)cost, pixel);
        break;
    }
}

void shade_finish(const shader *state, image *picture) {
    if (state->mode != MODE_DEPTH && state->mode != MODE_COST) {
        return;
    }
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        float value = 0;
        memcpy(&value, &picture->pixels[4 * i], sizeof value);
        store(value_color(state, value), &picture->pixels[4 * i]);
    }
}
