#include "plane.h"

#include "model/affine.h"

#include <float.h>
#include <math.h>

bool plane_make(fpk_vec3d normal, double offset, world_plane *plane) {
    const double largest = vec3d_max_abs(normal);
    if (largest < DBL_MIN) {
        return false;
    }
    const double scale = ldexp(1, -ilogb(largest)); /* a power of two rounds nothing */
    *plane = (world_plane){vec3d_add_scaled((fpk_vec3d){0}, scale, normal), scale * offset};
    return isfinite((float)plane->offset);
}

bool plane_through(fpk_vec3d point, fpk_vec3d normal, world_plane *plane) {
    return plane_make(normal, -vec3d_dot(normal, point), plane);
}

fpk_plane plane_relative_to(fpk_vec3d origin, world_plane plane) {
    return (fpk_plane){vec3d_to_float(plane.normal),
                       (float)(plane.offset + vec3d_dot(plane.normal, origin))};
}
