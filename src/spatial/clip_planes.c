#include "spatial/clip_planes.h"

void fpki_camera_frame_side_planes(const fpki_window *window, const fpki_camera_frame *frame,
                                   plane3d sides[4]) {
    sides[0] = plane3d_add_scaled(frame->x, frame->w, -window->min.x);
    sides[1] = plane3d_add_scaled(frame->y, frame->w, -window->min.y);
    sides[2] = plane3d_scale(plane3d_add_scaled(frame->x, frame->w, -window->max.x), -1);
    sides[3] = plane3d_scale(plane3d_add_scaled(frame->y, frame->w, -window->max.y), -1);
}

void fpki_view_clip_planes(const fpki_select_context *view, fpki_bvh_kind kind,
                           const fpki_window *window, fpki_clip_planes *clip) {
    const uint32_t sections = kind == FPKI_MAIN_BVH ? (uint32_t)view->query->clip_plane_count : 0;
    for (uint32_t i = 0; i < sections; i++) {
        clip->planes[i] = plane3d_from(view->query->clip_planes[i]);
    }
    clip->section_count = sections;
    clip->planes[sections] = view->frame.near_plane;
    clip->planes[sections + 1] = view->frame.far_plane;
    clip->count = sections + 2;
    if (window != NULL) {
        fpki_camera_frame_side_planes(window, &view->frame, &clip->planes[clip->count]);
        clip->count += 4;
    }
    for (uint32_t i = 0; i < clip->count; i++) {
        clip->cull_planes[i] = fpki_cull_plane_make(clip->planes[i]);
    }
}

bool fpki_clip_planes_to_local(const fpki_clip_planes *world, const fpki_instance *instance,
                               fpki_clip_planes *local) {
    local->count = 0;
    local->section_count = 0;
    const vec3d center = fpki_point_to_world(instance, vec3d_from(instance->local_bounds.center));
    const vec3d *axes = instance->axes;
    const double radius = fpki_instance_radius(instance);
    const double radius_squared =
        radius * radius *
        (vec3d_dot(axes[0], axes[0]) + vec3d_dot(axes[1], axes[1]) + vec3d_dot(axes[2], axes[2]));
    /* Most planes clear a ball around the body. Which do not is a toss-up, so it takes no branch.
     */
    uint8_t close[FPKI_MAX_QUERY_PLANES] = {0};
    uint32_t close_count = 0;
    for (uint8_t i = 0; i < world->count; i++) {
        const plane3d plane = world->planes[i];
        const double clearance = plane3d_eval(plane, center);
        close[close_count] = i;
        close_count +=
            !(clearance * fabs(clearance) > radius_squared * vec3d_dot(plane.normal, plane.normal));
    }
    for (uint32_t next = 0; next < close_count; next++) {
        const uint32_t i = close[next];
        const plane3d plane = fpki_plane_to_local(instance, world->planes[i]);
        const fpki_interval heights = fpki_instance_plane_range(instance, plane);
        if (heights.high < 0) {
            return false;
        }
        if (heights.low < 0) {
            local->planes[local->count] = plane;
            local->cull_planes[local->count++] = fpki_cull_plane_make(plane);
            local->section_count += i < world->section_count;
        }
    }
    return true;
}
