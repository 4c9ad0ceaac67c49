#include "values.h"

#include "flags.h"
#include "support/image.h"
#include "support/matrix.h"
#include "support/text.h"

#include <fastpick/pool.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Exactly `count` finite numbers, parted by commas or spaces. The program never calls setlocale,
 * so the decimal sign is a point whatever the user's language. */
static bool parse_floats(const char *text, float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        values[i] = strtof(text, &end);
        if (end == text || !isfinite(values[i]) || !strchr(" ,", *end)) {
            return false;
        }
        text = end + strspn(end, " ");
        text += i + 1 < count && *text == ',';
    }
    return *text == '\0';
}

static bool parse_float(const char *text, float low, float high, float *value) {
    return parse_floats(text, value, 1) && *value >= low && *value <= high;
}

static bool parse_vector(const char *text, fpk_vec3 *vector) {
    float v[3] = {0};
    const bool good = parse_floats(text, v, 3);
    *vector = (fpk_vec3){v[0], v[1], v[2]};
    return good;
}

static bool parse_ray(const char *text, options *parsed) {
    float v[6] = {0};
    const bool good = parse_floats(text, v, 6);
    parsed->ray_origin = (fpk_vec3){v[0], v[1], v[2]};
    parsed->ray_direction = (fpk_vec3){v[3], v[4], v[5]};
    return good && vec3_length(parsed->ray_direction) > 0;
}

/* Returns what follows the number and its spaces, or NULL. */
static const char *parse_whole(const char *text, uint32_t low, uint32_t high, uint32_t *value) {
    char *end = NULL;
    const long long wide = strtoll(text, &end, 10);
    *value = (uint32_t)wide;
    return end == text || wide < low || wide > high ? NULL : end + strspn(end, " ");
}

static bool parse_pair(const char *text, uint32_t low, uint32_t high, uint32_t *x, uint32_t *y) {
    static const char times_sign[] = "\xC3\x97";
    text = parse_whole(text, low, high, x);
    if (text && strncmp(text, times_sign, strlen(times_sign)) == 0) {
        text += strlen(times_sign);
    } else if (text && *text && strchr(",xX", *text)) {
        text++;
    }
    text = text ? parse_whole(text, low, high, y) : NULL;
    return text && !*text;
}

static bool parse_orbit(const char *text, options *parsed) {
    float angles[2] = {0};
    const bool good = parse_floats(text, angles, 2) && fabsf(angles[1]) <= 90;
    parsed->yaw = fmodf(angles[0], 360);
    parsed->pitch = angles[1];
    return good;
}

static bool parse_mode(const char *text, render_mode *mode) {
    for (render_mode each = MODE_OBJECTS; each <= MODE_COST; each++) {
        if (text_equal_any_case(text, mode_names[each])) {
            *mode = each;
            return true;
        }
    }
    return false;
}

bool parse_value(flag which, const char *text, options *parsed) {
    switch (which) {
    case FLAG_PIXEL:
        return parse_pair(text, 0, UINT32_MAX, &parsed->pixel_x, &parsed->pixel_y);
    case FLAG_RAY:
        return parse_ray(text, parsed);
    case FLAG_OUTPUT:
        parsed->output_path = text;
        return true;
    case FLAG_MODE:
        return parse_mode(text, &parsed->mode);
    case FLAG_SIZE:
        return parse_pair(text, 1, IMAGE_MAX_SIDE, &parsed->width, &parsed->height);
    case FLAG_ORBIT:
        return parse_orbit(text, parsed);
    case FLAG_ZOOM:
        return parse_float(text, 0.001F, 1000, &parsed->zoom);
    case FLAG_EYE:
        return parse_vector(text, &parsed->eye);
    case FLAG_TARGET:
        return parse_vector(text, &parsed->target);
    case FLAG_UP:
        return parse_vector(text, &parsed->up) && vec3_length(parsed->up) > 0;
    case FLAG_FOV:
        return parse_float(text, 0.01F, 179, &parsed->fov);
    case FLAG_THREADS:
        text = parse_whole(text, 1, FPK_MAX_WORKERS, &parsed->threads);
        return text && !*text;
    case FLAG_LOAD_TIMEOUT:
        return parse_float(text, 0.1F, FLT_MAX, &parsed->load_seconds);
    case FLAG_LOAD_MEMORY:
        return parse_float(text, 1, FLT_MAX, &parsed->load_mebibytes);
    default:
        return false;
    }
}
