#include "select/region_volume.h"

enum { SCREEN_X, SCREEN_Y, SCREEN_W };

/* The three sieves share a scale, so that their heights can be divided by each other. */
static void make_screen_sieves(fpki_volume *volume) {
    double largest = 0;
    for (size_t i = 0; i < 3; i++) {
        largest = fpki_max(largest, vec3d_max_norm(volume->screen[i].normal));
    }
    for (size_t i = 0; i < 3; i++) {
        volume->screen_sieves[i] = fpki_sieve_scaled(volume->screen[i], fpki_sieve_scale(largest));
    }
}

void fpki_volume_make(const fpki_stage *stage, fpki_tree_kind kind, const fpki_region *region,
                      fpki_volume *volume) {
    const fpki_lens *lens = &stage->lens;
    fpki_cuts_make(stage, kind, &region->window, &volume->cuts);
    volume->lasso = region->lasso;
    volume->center = lens->center;
    volume->screen[SCREEN_X] = plane3d_along(lens->x, lens->w, -lens->center.x);
    volume->screen[SCREEN_Y] = plane3d_along(lens->y, lens->w, -lens->center.y);
    volume->screen[SCREEN_W] = lens->w;
    make_screen_sieves(volume);
}

bool fpki_volume_pull_back(const fpki_volume *world, const fpki_body *body, fpki_volume *local) {
    if (!fpki_cuts_pull_back(&world->cuts, body, &local->cuts)) {
        return false;
    }
    local->lasso = world->lasso;
    if (world->lasso != NULL) {
        local->center = world->center;
        for (size_t i = 0; i < 3; i++) {
            local->screen[i] = fpki_body_plane(body, world->screen[i]);
        }
        make_screen_sieves(local);
    }
    return true;
}

static fpki_span quotients(fpki_span x, fpki_span w) {
    return (fpki_span){x.low / (x.low < 0 ? w.low : w.high),
                       x.high / (x.high < 0 ? w.high : w.low)};
}

/* For something whose heights above the screen's planes lie in these spans. */
static fpki_overlap overlap_of_spans(const fpki_volume *volume, const fpki_span spans[3]) {
    const fpki_span x = quotients(spans[SCREEN_X], spans[SCREEN_W]);
    const fpki_span y = quotients(spans[SCREEN_Y], spans[SCREEN_W]);
    if (!(spans[SCREEN_W].low > 0 && isfinite(x.high - x.low + y.high - y.low))) {
        return FPKI_ACROSS;
    }
    const vec2d center = volume->center;
    const fpki_window window = {{center.x + x.low, center.y + y.low},
                                {center.x + x.high, center.y + y.high}};
    return fpki_lasso_overlap_window(volume->lasso, &window);
}

fpki_verdict fpki_volume_sift_by_lasso(const fpki_volume *volume, const fpki_node *node,
                                       fpki_verdict verdict) {
    float lows[3][FPKI_WIDTH];
    float highs[3][FPKI_WIDTH];
    for (size_t i = 0; i < 3; i++) {
        f32x8_store(lows[i], fpki_sieve_lowest(&volume->screen_sieves[i], node));
        f32x8_store(highs[i], fpki_sieve_highest(&volume->screen_sieves[i], node));
    }
    for (uint32_t lanes = verdict.touching; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fpki_lowest_bit(lanes);
        const fpki_span spans[3] = {{lows[0][lane], highs[0][lane]},
                                    {lows[1][lane], highs[1][lane]},
                                    {lows[2][lane], highs[2][lane]}};
        const fpki_overlap overlap = overlap_of_spans(volume, spans);
        verdict.touching &= ~((uint32_t)(overlap == FPKI_OUTSIDE) << lane);
        verdict.inside &= ~((uint32_t)(overlap != FPKI_INSIDE) << lane);
    }
    return verdict;
}

fpki_overlap fpki_volume_lasso_overlap(const fpki_volume *volume, const fpki_polygon *polygon,
                                       const fpki_swell *swell) {
    const plane3d *screen = volume->screen;
    if (swell != NULL) {
        fpki_span spans[3];
        for (size_t i = 0; i < 3; i++) {
            spans[i] = fpki_polygon_heights(polygon, screen[i], swell);
        }
        return overlap_of_spans(volume, spans);
    }
    vec2d pixels[FPKI_MAX_CORNERS];
    for (uint32_t i = 0; i < polygon->count; i++) {
        const vec3d corner = polygon->corners[i];
        const double w = plane3d_height(screen[SCREEN_W], corner);
        pixels[i] = (vec2d){volume->center.x + plane3d_height(screen[SCREEN_X], corner) / w,
                            volume->center.y + plane3d_height(screen[SCREEN_Y], corner) / w};
    }
    return fpki_lasso_overlap(volume->lasso, pixels, polygon->count);
}
