#include "spatial/obstacle_faces.h"

/* A motion within this angle of a face, in radians, runs along it. */
#define SLIDING_ANGLE 0x1p-18

/* GJK gives a curved core's normal to about this angle, in radians. */
#define NORMAL_ACCURACY 0x1p-13

/* How the probe starts out over the plane of one of the obstacle's faces. */
typedef struct face_clearance {
    vec3d normal;    /* of unit length, towards the probe */
    double height;   /* of the probe's lowest point */
    double approach; /* how far the whole motion takes it down */
    double resting_depth;
} face_clearance;

/* A probe whose centre is in a triangle's plane, to within a float's rounding, is on its front. */
static face_clearance clearance_over(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                     uint32_t face) {
    const vec3d axis = vec3d_normalize(obstacle->face_axes[face]);
    const fpki_interval fixed = fpki_convex_set_project(&obstacle->set, axis);
    const double depth = fpki_resting_depth(moving, axis, 0);
    const bool is_above =
        vec3d_dot(axis, moving->center) + depth / 16 >= (fixed.low + fixed.high) / 2;
    const vec3d normal = vec3d_scale(axis, is_above ? 1 : -1);
    const fpki_convex_set *hull = &moving->probe->hull;
    const double lowest =
        vec3d_dot(fpki_core_support(hull, vec3d_scale(normal, -1)), normal) - hull->radius;
    const double height = lowest - (is_above ? fixed.high : -fixed.low);
    return (face_clearance){normal, height, -vec3d_dot(normal, moving->motion), depth};
}

static bool is_resting(const face_clearance *over) {
    return fabs(over->height) <= over->resting_depth;
}

/* Returns whether the probe is deeper than it may rest, and not yet sunk. */
static bool must_rise(const fpki_moving_probe *moving, const face_clearance *over) {
    return !moving->is_thin && over->height < -over->resting_depth &&
           over->height >= -FPKI_SUNK_DEPTHS * over->resting_depth;
}

/* A thin probe that has some of its margin is left to its cast, which keeps it above the plane. */
static bool stays_clear_of_face(const fpki_moving_probe *moving, const face_clearance *over,
                                double t_max) {
    if (must_rise(moving, over)) {
        return fpki_motion_rises(moving, over->normal);
    }
    if (moving->is_thin && over->height > moving->margin / 8 &&
        fpki_motion_rises(moving, over->normal)) {
        return true;
    }
    if (is_resting(over) &&
        (!moving->is_thin || (moving->starts_in_surface && over->height <= moving->margin / 4))) {
        return over->approach <=
               fpki_min(SLIDING_ANGLE * moving->speed, fpki_resting_depth(moving, over->normal, 1));
    }
    return over->height - moving->margin > fpki_max(over->approach, 0) * t_max * (1 + 0x1p-20);
}

bool fpki_stays_clear_of_a_face(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                                double t_max) {
    for (uint32_t face = 0; face < obstacle->face_axis_count; face++) {
        const face_clearance over = clearance_over(moving, obstacle, face);
        if (stays_clear_of_face(moving, &over, t_max)) {
            return true;
        }
    }
    return false;
}

bool fpki_find_resting_normal(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                              fpki_contact *touch) {
    double highest = -INFINITY;
    for (uint32_t face = 0; face < obstacle->face_axis_count; face++) {
        const face_clearance over = clearance_over(moving, obstacle, face);
        const double height = over.height - over.approach * touch->t;
        if (over.height <= over.resting_depth && height >= -FPKI_SUNK_DEPTHS * over.resting_depth &&
            height > highest) {
            highest = height;
            touch->normal =
                must_rise(moving, &over) ? fpki_lifting_normal(moving, over.normal) : over.normal;
        }
    }
    return highest > -INFINITY;
}

vec3d fpki_snap_to_face(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                        vec3d normal) {
    const bool is_sunk_in_triangle = obstacle->face_axis_count == 1 && vec3d_sum_norm(normal) == 0;
    for (uint32_t face = 0; face < obstacle->face_axis_count; face++) {
        const vec3d exact = clearance_over(moving, obstacle, face).normal;
        if (is_sunk_in_triangle || vec3d_max_norm(vec3d_sub(normal, exact)) < NORMAL_ACCURACY) {
            return exact;
        }
    }
    return normal;
}

vec3d fpki_thin_probe_normal(const fpki_moving_probe *moving, const fpki_obstacle *obstacle,
                             const fpki_contact *touch) {
    vec3d normal = touch->normal;
    double highest = moving->margin / 8;
    for (uint32_t face = 0; face < obstacle->face_axis_count; face++) {
        const face_clearance over = clearance_over(moving, obstacle, face);
        const double height = over.height - over.approach * touch->t;
        if (height > highest) {
            highest = height;
            normal = height > moving->margin / 2 ? over.normal
                                                 : fpki_lifting_normal(moving, over.normal);
        }
    }
    return normal;
}
