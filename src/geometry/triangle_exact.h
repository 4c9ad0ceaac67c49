/* The ray-triangle test in exact arithmetic, about a hundred times slower than that in double. */
#ifndef FPK_GEOMETRY_TRIANGLE_EXACT_H
#define FPK_GEOMETRY_TRIANGLE_EXACT_H

#include "geometry/intersection.h"

/* These two have the exact sign. The first takes floats, and returns twice the signed area of a 2D
 * triangle. The second returns (origin - a) . ((b - a) x (c - a)). */
double fpki_orient2d(double ax, double ay, double bx, double by, double cx, double cy);
double fpki_orient3d(vec3d origin, vec3d a, vec3d b, vec3d c);

/* Returns whether the ray hits, and then fills in all of *intersection but the primitive. */
bool fpki_intersect_triangle_exactly(const fpki_ray3d *ray, const fpk_vec3 corners[3],
                                     fpki_intersection *intersection);

/* For a ray that hits the triangle's front or back, returns whether it stays inside all three edges
 * when its origin moves by (e, e^2, e^3) for an infinitesimal e: a simulation of simplicity
 * (Edelsbrunner and Muecke 1990). The ray's direction does not change the step. */
bool fpki_perturbed_ray_is_inside(const fpki_ray3d *ray, const fpk_vec3 corners[3], bool front);

#endif
