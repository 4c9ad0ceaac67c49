/* A drawing of contours, in groups. Its x runs right and its y down, in the model's units. */
#ifndef FASTPICK_CLI_SVG_H
#define FASTPICK_CLI_SVG_H

#include "support/buffer.h"
#include "support/number.h"
#include "support/vector.h"

typedef struct svg_point {
    number x, y;
} svg_point;

/* Zero it. */
typedef struct svg_drawing {
    byte_buffer body;
    uint64_t point_count;
    double left, top, right, bottom; /* of the points so far */
} svg_drawing;

void svg_begin_group(svg_drawing *drawing, size_t object, const char *name, vec3s color);
void svg_end_group(svg_drawing *drawing);

/* A filled path has holes where contours run the other way. */
void svg_begin_path(svg_drawing *drawing, bool filled);
void svg_add_point(svg_drawing *drawing, svg_point point, bool starts_contour);
void svg_close_contour(svg_drawing *drawing);
void svg_end_path(svg_drawing *drawing);

/* The largest of 1, 2 or 5 times a power of ten at which it fits a sheet of A3. */
double svg_fitting_scale(const svg_drawing *drawing);

/* `scale` is millimetres of paper for a unit. Returns NULL, or why the file was left as it was. */
const char *svg_write(const svg_drawing *drawing, double scale, const char *path);

void svg_free(svg_drawing *drawing);

#endif
