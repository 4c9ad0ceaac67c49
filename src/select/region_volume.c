#include "select/region_volume.h"

enum { SCREEN_X, SCREEN_Y, SCREEN_W };

/* The three cull planes share one scale, so that their values can be divided by each other. */
static void make_screen_cull_planes(fpki_region_volume *volume) {
    double largest = 0;
    for (size_t i = 0; i < 3; i++) {
        largest = fpki_max(largest, vec3d_max_norm(volume->screen[i].normal));
    }
    for (size_t i = 0; i < 3; i++) {
        volume->screen_cull_planes[i] =
            fpki_cull_plane_scaled(volume->screen[i], fpki_cull_plane_scale(largest));
    }
}

void fpki_volume_make(const fpki_select_context *context, fpki_bvh_kind kind,
                      const fpki_region *region, fpki_region_volume *volume) {
    const fpki_camera_frame *frame = &context->frame;
    fpki_select_clip_planes(context, kind, &region->window, &volume->clip);
    volume->lasso = region->lasso;
    volume->center = frame->center;
    volume->screen[SCREEN_X] = plane3d_add_scaled(frame->x, frame->w, -frame->center.x);
    volume->screen[SCREEN_Y] = plane3d_add_scaled(frame->y, frame->w, -frame->center.y);
    volume->screen[SCREEN_W] = frame->w;
    make_screen_cull_planes(volume);
}

bool fpki_volume_to_local(const fpki_region_volume *world, const fpki_instance *instance,
                          fpki_region_volume *local) {
    if (!fpki_clip_planes_to_local(&world->clip, instance, &local->clip)) {
        return false;
    }
    local->lasso = world->lasso;
    if (world->lasso != NULL) {
        local->center = world->center;
        for (size_t i = 0; i < 3; i++) {
            local->screen[i] = fpki_plane_to_local(&instance->transform, world->screen[i]);
        }
        make_screen_cull_planes(local);
    }
    return true;
}

static fpki_interval divide_intervals(fpki_interval x, fpki_interval w) {
    return (fpki_interval){x.low / (x.low < 0 ? w.low : w.high),
                           x.high / (x.high < 0 ? w.high : w.low)};
}

/* Classifies the screen AABB of a shape whose x, y and w lie in these intervals. */
static fpki_overlap lasso_overlap_of_intervals(const fpki_region_volume *volume,
                                               const fpki_interval intervals[3]) {
    const fpki_interval x = divide_intervals(intervals[SCREEN_X], intervals[SCREEN_W]);
    const fpki_interval y = divide_intervals(intervals[SCREEN_Y], intervals[SCREEN_W]);
    if (!(intervals[SCREEN_W].low > 0 && isfinite(x.high - x.low + y.high - y.low))) {
        return FPKI_STRADDLING;
    }
    const vec2d center = volume->center;
    const fpki_window window = {{center.x + x.low, center.y + y.low},
                                {center.x + x.high, center.y + y.high}};
    return fpki_lasso_overlap_window(volume->lasso, &window);
}

fpki_classification fpki_volume_classify_by_lasso(const fpki_region_volume *volume,
                                                  const fpki_bvh_node *node,
                                                  fpki_classification classes) {
    float lows[3][FPKI_BVH_WIDTH];
    float highs[3][FPKI_BVH_WIDTH];
    for (size_t i = 0; i < 3; i++) {
        f32x8_store(lows[i], fpki_cull_plane_min(&volume->screen_cull_planes[i], node));
        f32x8_store(highs[i], fpki_cull_plane_max(&volume->screen_cull_planes[i], node));
    }
    for (uint32_t lanes = classes.touching; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const fpki_interval intervals[3] = {{lows[0][lane], highs[0][lane]},
                                            {lows[1][lane], highs[1][lane]},
                                            {lows[2][lane], highs[2][lane]}};
        const fpki_overlap overlap = lasso_overlap_of_intervals(volume, intervals);
        classes.touching &= ~((uint32_t)(overlap == FPKI_OUTSIDE) << lane);
        classes.inside &= ~((uint32_t)(overlap != FPKI_INSIDE) << lane);
    }
    return classes;
}

fpki_overlap fpki_volume_lasso_overlap(const fpki_region_volume *volume,
                                       const fpki_polygon *polygon,
                                       const fpki_tessellation_error *error) {
    const plane3d *screen = volume->screen;
    if (error != NULL) {
        fpki_interval intervals[3];
        for (size_t i = 0; i < 3; i++) {
            intervals[i] = fpki_polygon_plane_range(polygon, screen[i], error);
        }
        return lasso_overlap_of_intervals(volume, intervals);
    }
    vec2d pixels[FPKI_MAX_CORNERS];
    for (uint32_t i = 0; i < polygon->count; i++) {
        const vec3d corner = polygon->corners[i];
        const double w = plane3d_eval(screen[SCREEN_W], corner);
        pixels[i] = (vec2d){volume->center.x + plane3d_eval(screen[SCREEN_X], corner) / w,
                            volume->center.y + plane3d_eval(screen[SCREEN_Y], corner) / w};
    }
    return fpki_lasso_overlap(volume->lasso, pixels, polygon->count);
}
