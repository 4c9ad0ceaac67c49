/* The values of flags, as people type them. Each function returns false for one that is malformed
 * or out of range. The tools never call setlocale, so the decimal sign is always a point. */
#ifndef FASTPICK_TOOLS_PARSE_H
#define FASTPICK_TOOLS_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Exactly `count` finite numbers, parted by commas or spaces. */
bool parse_floats(const char *text, float *values, size_t count);
/* The same in double, within the range of floats. Each rounds to the float that is nearest its
 * text. */
bool parse_doubles(const char *text, double *values, size_t count);
bool parse_float(const char *text, float low, float high, float *value);
bool parse_whole(const char *text, int32_t low, int32_t high, int32_t *value);

#define PIXEL_WANTED "two whole numbers from 0 to 16383, such as 320,240"
bool parse_pixel(const char *text, uint32_t *x, uint32_t *y);

#define SIZE_WANTED "a width and a height from 1 to 16384, such as 640x480"
bool parse_size(const char *text, uint32_t *width, uint32_t *height);

#define DIRECTION_WANTED "x, y, z or a direction that is not zero, such as 0,0,1"
bool parse_direction(const char *text, float direction[3]);

/* In degrees. The yaw loses its whole turns. */
#define ORBIT_WANTED "a yaw, and a pitch from -90 to 90, such as 30,20"
bool parse_orbit(const char *text, float *yaw, float *pitch);

#endif
