#include "spatial/distance_frame.h"

/* Axes count as square if their cosines sum to no more. A rotation in floats is well within it. */
#define MAX_SKEW 0x1p-18

/* Returns the sum of the cosines between the axes, or a NaN if one has no length. Treating the axes
 * as square makes no distance longer by more than that part of itself. */
static double skew_of(const vec3d axes[3], vec3d lengths) {
    return (fabs(vec3d_dot(axes[0], axes[1])) * lengths.z +
            fabs(vec3d_dot(axes[1], axes[2])) * lengths.x +
            fabs(vec3d_dot(axes[2], axes[0])) * lengths.y) /
           (lengths.x * lengths.y * lengths.z);
}

/* A NaN goes to the lower bound. */
static fpk_vec3 clamp_to_box(vec3d point, const fpk_box *box) {
    return vec3d_round((vec3d){fpki_min(fpki_max(point.x, box->min.x), box->max.x),
                               fpki_min(fpki_max(point.y, box->min.y), box->max.y),
                               fpki_min(fpki_max(point.z, box->min.z), box->max.z)});
}

void fpki_frame_of_instance(fpki_distance_frame *frame, const fpki_bvh *bvh, fpk_vec3 point,
                            const fpki_affine_f64 *transform, const fpki_inverse *inverse) {
    const vec3d *axes = transform->axes;
    const vec3d world = vec3d_from(point);
    const vec3d lengths = {vec3d_length(axes[0]), vec3d_length(axes[1]), vec3d_length(axes[2])};
    const double size = vec3d_sum_norm(lengths) * (bvh->max_abs_coord + FPKI_LEAST_BVH_SIZE) +
                        vec3d_max_norm(transform->translation) + vec3d_max_norm(world);
    const double scale = FPKI_FRAME_SIZE / (size + 0x1p-300);
    const vec3d local = inverse != NULL ? fpki_point_to_local(inverse, world, 1) : (vec3d){0, 0, 0};
    const double skew = skew_of(axes, lengths);

    /* An anchor far off the BVH is of no use if the transform all but flattens that axis. */
    const double shortest = fpki_min(fpki_min(lengths.x, lengths.y), lengths.z);
    frame->is_skewed =
        !(inverse != NULL && skew <= MAX_SKEW && shortest > 0x1p-20 * vec3d_max_norm(lengths) &&
          vec3d_max_norm(local) < FPK_MAX_COORDINATE);
    frame->anchor = frame->is_skewed ? clamp_to_box(local, &bvh->bounds) : vec3d_round(local);
    const vec3d shift = vec3d_sub(fpki_point_to_world(transform, vec3d_from(frame->anchor)), world);
    frame->factor = FPKI_FRAME_MARGIN * scale;
    frame->slack = 0x1p-46 * FPKI_FRAME_SIZE; /* for the rounding of doubles */
    if (!frame->is_skewed) {
        frame->scales = vec3d_round(vec3d_scale(lengths, scale));
        frame->factor *= 1 + skew;
        frame->slack += 2 * scale * vec3d_sum_norm(shift);
        return;
    }
    for (size_t i = 0; i < 3; i++) {
        const vec3d axis = vec3d_scale(axes[i], scale);
        frame->axes[i] = vec3d_round(axis);
        frame->descent_rates[i] = (float)(-1 / (vec3d_dot(axis, axis) + FLT_MIN));
    }
    frame->shift = vec3d_round(vec3d_scale(shift, scale));
    /* An offset's terms may cancel, so its error is a part of theirs and not of its own length. */
    const vec3d extent = vec3d_sub(vec3d_from(bvh->bounds.max), vec3d_from(bvh->bounds.min));
    frame->slack += 0x1p-20 * scale * (vec3d_dot(lengths, extent) + vec3d_length(shift));
}
