#include "spatial/clip_planes.h"

void fpki_window_sides(const fpki_window *window, const fpki_lens *lens, plane3d sides[4]) {
    sides[0] = plane3d_along(lens->x, lens->w, -window->min.x);
    sides[1] = plane3d_along(lens->y, lens->w, -window->min.y);
    sides[2] = plane3d_scale(plane3d_along(lens->x, lens->w, -window->max.x), -1);
    sides[3] = plane3d_scale(plane3d_along(lens->y, lens->w, -window->max.y), -1);
}

void fpki_cuts_make(const fpki_stage *stage, fpki_tree_kind kind, const fpki_window *window,
                    fpki_cuts *cuts) {
    const uint32_t sections = kind == FPKI_PLAIN ? (uint32_t)stage->query->clip_plane_count : 0;
    for (uint32_t i = 0; i < sections; i++) {
        cuts->planes[i] = plane3d_from(stage->query->clip_planes[i]);
    }
    cuts->section_count = sections;
    cuts->planes[sections] = stage->lens.near_plane;
    cuts->planes[sections + 1] = stage->lens.far_plane;
    cuts->count = sections + 2;
    if (window != NULL) {
        fpki_window_sides(window, &stage->lens, &cuts->planes[cuts->count]);
        cuts->count += 4;
    }
    for (uint32_t i = 0; i < cuts->count; i++) {
        cuts->sieves[i] = fpki_sieve_make(cuts->planes[i]);
    }
}

bool fpki_cuts_pull_back(const fpki_cuts *world, const fpki_body *body, fpki_cuts *local) {
    local->count = 0;
    local->section_count = 0;
    const vec3d center = fpki_body_to_world(body, vec3d_from(body->extent.center));
    const vec3d *axes = body->axes;
    const double radius = fpki_body_radius(body);
    const double radius_squared =
        radius * radius *
        (vec3d_dot(axes[0], axes[0]) + vec3d_dot(axes[1], axes[1]) + vec3d_dot(axes[2], axes[2]));
    /* Most planes clear a ball around the body. Which do not is a toss-up, so it takes no branch.
     */
    uint8_t close[FPKI_MAX_CUTS] = {0};
    uint32_t close_count = 0;
    for (uint8_t i = 0; i < world->count; i++) {
        const plane3d plane = world->planes[i];
        const double clearance = plane3d_height(plane, center);
        close[close_count] = i;
        close_count +=
            !(clearance * fabs(clearance) > radius_squared * vec3d_dot(plane.normal, plane.normal));
    }
    for (uint32_t next = 0; next < close_count; next++) {
        const uint32_t i = close[next];
        const plane3d plane = fpki_body_plane(body, world->planes[i]);
        const fpki_span heights = fpki_body_heights(body, plane);
        if (heights.high < 0) {
            return false;
        }
        if (heights.low < 0) {
            local->planes[local->count] = plane;
            local->sieves[local->count++] = fpki_sieve_make(plane);
            local->section_count += i < world->section_count;
        }
    }
    return true;
}
