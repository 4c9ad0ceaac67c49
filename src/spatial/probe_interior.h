/* A test, in floats, of whether points are certainly inside a solid probe. It spares GJK all that
 * lies well within a large probe. */
#ifndef FPK_SPATIAL_PROBE_INTERIOR_H
#define FPK_SPATIAL_PROBE_INTERIOR_H

#include "math/vec3x8.h"
#include "scene/instance.h"
#include "spatial/probe.h"

/* In its unit space, a box runs from -1 to 1, and a capsule has radius 1 and starts at 0. */
typedef struct fpki_probe_interior {
    vec3d origin;   /* of the unit space, in the world */
    vec3d rows[3];  /* take an offset from there to the unit space */
    double stretch; /* bounds what they magnify; infinite for a probe with no interior */
    bool is_box;
    fpk_vec3 axis; /* a capsule's direction, of unit length or zero */
    float length;
} fpki_probe_interior;

void fpki_probe_interior_make(const fpki_probe *probe, fpki_probe_interior *interior);

/* The same for the local points of one object. */
typedef struct fpki_local_interior {
    const fpki_probe_interior *probe;
    fpk_vec3 axes[3], translation; /* from local space to the unit space */
    float bound;                   /* 1 less the rounding; 0 if nothing is certain */
} fpki_local_interior;

void fpki_local_interior_make(const fpki_probe_interior *interior, const fpki_instance *instance,
                              fpki_local_interior *local);

/* Returns a bit for each point that is certainly inside. The points must be within the bounds of
 * the object. */
FPKI_INLINE uint32_t fpki_interior_lanes(const fpki_local_interior *local, vec3x8 points) {
    const f32x8 coordinates[3] = {points.x, points.y, points.z};
    vec3x8 unit = vec3x8_splat(local->translation);
    for (size_t i = 0; i < 3; i++) {
        unit = vec3x8_madd(vec3x8_splat(local->axes[i]),
                           (vec3x8){coordinates[i], coordinates[i], coordinates[i]}, unit);
    }
    if (local->probe->is_box) {
        return f32x8_lt(vec3x8_max_norm(unit), f32x8_splat(local->bound));
    }
    const vec3x8 axis = vec3x8_splat(local->probe->axis);
    const f32x8 along = f32x8_min(f32x8_max(vec3x8_dot(unit, axis), f32x8_splat(0)),
                                  f32x8_splat(local->probe->length));
    const vec3x8 across = vec3x8_sub(unit, vec3x8_mul(axis, (vec3x8){along, along, along}));
    return f32x8_lt(vec3x8_dot(across, across), f32x8_splat(local->bound * local->bound));
}

#endif
