#include "support/parse.h"

#include "support/image.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Returns what follows the number and its separator, or NULL. */
static const char *take_number(const char *text, bool last, double *value) {
    char *end = NULL;
    const float narrow = strtof(text, &end);
    if (end == text || !isfinite(narrow) || !strchr(" ,", *end)) {
        return NULL;
    }
    *value = strtod(text, NULL);
    if ((float)*value != narrow) { /* the first rounding ended halfway between two floats */
        *value = nextafter(*value, narrow);
    }
    text = end + strspn(end, " ");
    return text + (!last && *text == ',');
}

bool parse_doubles(const char *text, double *values, size_t count) {
    for (size_t i = 0; text && i < count; i++) {
        text = take_number(text, i + 1 == count, &values[i]);
    }
    return text && !*text;
}

bool parse_floats(const char *text, float *values, size_t count) {
    for (size_t i = 0; text && i < count; i++) {
        double value = 0;
        text = take_number(text, i + 1 == count, &value);
        values[i] = (float)value;
    }
    return text && !*text;
}

bool parse_float(const char *text, float low, float high, float *value) {
    return parse_floats(text, value, 1) && *value >= low && *value <= high;
}

/* Returns what follows the number and its spaces, or NULL. */
static const char *take_whole(const char *text, int32_t low, int32_t high, int32_t *value) {
    char *end = NULL;
    const long long wide = strtoll(text, &end, 10);
    if (end == text || wide < low || wide > high) {
        return NULL;
    }
    *value = (int32_t)wide;
    return end + strspn(end, " ");
}

bool parse_whole(const char *text, int32_t low, int32_t high, int32_t *value) {
    text = take_whole(text, low, high, value);
    return text && !*text;
}

static bool parse_pair(const char *text, int32_t low, int32_t high, uint32_t *x, uint32_t *y) {
    static const char times_sign[] = "\xC3\x97";
    int32_t pair[2] = {0};
    text = take_whole(text, low, high, &pair[0]);
    if (text && strncmp(text, times_sign, strlen(times_sign)) == 0) {
        text += strlen(times_sign);
    } else if (text && *text && strchr(",xX", *text)) {
        text++;
    }
    const bool good = text && parse_whole(text, low, high, &pair[1]);
    *x = (uint32_t)pair[0];
    *y = (uint32_t)pair[1];
    return good;
}

bool parse_pixel(const char *text, uint32_t *x, uint32_t *y) {
    return parse_pair(text, 0, IMAGE_MAX_SIDE - 1, x, y);
}

bool parse_size(const char *text, uint32_t *width, uint32_t *height) {
    return parse_pair(text, 1, IMAGE_MAX_SIDE, width, height);
}

bool parse_direction(const char *text, float direction[3]) {
    const int axis = tolower((unsigned char)*text) - 'x';
    if (axis >= 0 && axis < 3 && text[1] == '\0') {
        memset(direction, 0, 3 * sizeof *direction);
        direction[axis] = 1;
        return true;
    }
    return parse_floats(text, direction, 3) &&
           (direction[0] != 0 || direction[1] != 0 || direction[2] != 0);
}

bool parse_orbit(const char *text, float *yaw, float *pitch) {
    float angles[2] = {0};
    const bool good = parse_floats(text, angles, 2) && fabsf(angles[1]) <= 90;
    *yaw = fmodf(angles[0], 360);
    *pitch = angles[1];
    return good;
}
