/* The fields of a hit, which one answer and a table of them share. */
#ifndef FASTPICK_CLI_ANSWERS_H
#define FASTPICK_CLI_ANSWERS_H

#include "report.h"
#include "world.h"

/* `origin` is the query's, and `length` that of the ray's direction. */
void report_hit(report *out, const world *opened, fpk_vec3d origin, const fpk_hit *hit,
                float length);

/* For a hit of fpk_scene_closest_points. */
void report_closest(report *out, const world *opened, fpk_vec3d origin, const fpk_hit *hit);

#endif
