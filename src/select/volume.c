/* Both tests look for one witness: a bit of the body inside the volume, or a bit outside it. */
#include "select/volume.h"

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

/* Narrows a verdict on the lasso's bounds to one on the lasso. */
static fpki_verdict sift_by_lasso(const fpki_volume *volume, const fpki_node *node,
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

/* It heeds the cuts from `first` on. Each box's least heights go to *lowest and *highest. */
FPKI_INLINE fpki_verdict sift(const fpki_volume *volume, uint32_t first, const fpki_node *node,
                              uint32_t lanes, f32x8 *lowest, f32x8 *highest) {
    const fpki_cuts *cuts = &volume->cuts;
    *lowest = fpki_cuts_least(cuts, first, cuts->count, node, fpki_sieve_lowest);
    *highest = fpki_cuts_least(cuts, first, cuts->count, node, fpki_sieve_highest);
    const uint32_t touching = lanes & ~fpki_negative_lanes(*highest);
    const fpki_verdict verdict = {touching, touching & ~fpki_negative_lanes(*lowest)};
    return volume->lasso != NULL ? sift_by_lasso(volume, node, verdict) : verdict;
}

static void put_first(uint32_t lanes, float *keys) {
    for (; lanes != 0; lanes &= lanes - 1) {
        keys[fpki_lowest_bit(lanes)] = -FLT_MAX;
    }
}

fpki_verdict fpki_volume_sift(const fpki_volume *volume, const fpki_node *node, uint32_t lanes,
                              float *keys) {
    f32x8 lowest;
    f32x8 highest;
    const fpki_verdict verdict = sift(volume, 0, node, lanes, &lowest, &highest);
    f32x8_store(keys, f32x8_negate(highest));
    return verdict;
}

/* ---- The search for a witness. */

typedef struct hunt {
    fpki_guide guide;
    const fpki_volume *volume;
    bool outside; /* the witness is to be outside the volume */
} hunt;

static uint32_t rank_inwards(fpki_guide *guide, const fpki_node *node, uint32_t lanes,
                             float *keys) {
    const fpki_verdict verdict = fpki_volume_sift(((hunt *)guide)->volume, node, lanes, keys);
    put_first(verdict.inside, keys);
    return verdict.touching;
}

static uint32_t rank_outwards(fpki_guide *guide, const fpki_node *node, uint32_t lanes,
                              float *keys) {
    const fpki_volume *volume = ((hunt *)guide)->volume;
    const uint32_t sections = volume->cuts.section_count;
    lanes &=
        ~fpki_negative_lanes(fpki_cuts_least(&volume->cuts, 0, sections, node, fpki_sieve_highest));
    f32x8 lowest;
    f32x8 highest;
    const fpki_verdict verdict = sift(volume, sections, node, lanes, &lowest, &highest);
    f32x8_store(keys, lowest);
    put_first(lanes & ~verdict.touching, keys);
    return lanes & ~verdict.inside;
}

/* With slack, the answer may be FPKI_ACROSS where it is not. */
static fpki_overlap lasso_overlap(const fpki_volume *volume, const fpki_polygon *polygon,
                                  double slack) {
    const plane3d *screen = volume->screen;
    if (slack > 0) {
        fpki_span spans[3];
        for (size_t i = 0; i < 3; i++) {
            spans[i] = fpki_polygon_heights(polygon, screen[i], slack);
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

/* Whether there may be a witness within `slack` of the polygon; with no slack, whether there is
 * one on it. The polygon is used up. */
static bool may_hold_witness(const hunt *search, fpki_polygon *polygon, double slack) {
    const fpki_volume *volume = search->volume;
    const fpki_cuts *cuts = &volume->cuts;
    const uint32_t clipping = search->outside ? cuts->section_count : cuts->count;
    if (!fpki_polygon_clip(polygon, cuts->planes, clipping, slack)) {
        return false;
    }
    for (uint32_t i = clipping; i < cuts->count; i++) {
        if (fpki_polygon_heights(polygon, cuts->planes[i], slack).low < 0) {
            return true;
        }
    }
    const fpki_overlap overlap =
        volume->lasso != NULL ? lasso_overlap(volume, polygon, slack) : FPKI_INSIDE;
    return overlap != (search->outside ? FPKI_INSIDE : FPKI_OUTSIDE);
}

static void try_piece(fpki_guide *guide, const fpki_piece *piece) {
    fpki_polygon polygon;
    fpki_polygon_set(&polygon, piece);
    if (may_hold_witness((hunt *)guide, &polygon, 0)) {
        guide->limit = -INFINITY;
    }
}

static float try_patch(fpki_guide *guide, const fpki_patch *patch) {
    fpki_polygon polygon;
    fpki_polygon_set(&polygon, &patch->piece);
    if (!fpki_polygon_clip(&polygon, &patch->facing, 1, patch->bulge) ||
        !may_hold_witness((hunt *)guide, &polygon, patch->bulge)) {
        return INFINITY;
    }
    const fpki_piece corner = {.corners = {patch->piece.corners[0]}, .count = 1};
    if (patch->bulge == 0) {
        guide->limit = -INFINITY;
    } else if (plane3d_height(patch->facing, corner.corners[0]) > 0) {
        try_piece(guide, &corner);
    }
    return 0;
}

static bool has_witness(const fpki_volume *volume, const fpki_body *body, bool outside) {
    hunt search = {{.rank_boxes = outside ? rank_outwards : rank_inwards,
                    .rank_patch = try_patch,
                    .visit_piece = try_piece,
                    .limit = INFINITY},
                   volume,
                   outside};
    fpki_descend_body(&search.guide, body);
    return search.guide.limit < 0;
}

/* A round shape's heights are exact, so each cut that is left has some of it on either side. */
static bool is_settled_by_heights(const fpki_volume *volume, const fpki_body *body) {
    return fpki_object_is_round(body->object) && !body->culled && volume->lasso == NULL &&
           volume->cuts.count <= 1;
}

bool fpki_volume_touches(const fpki_volume *volume, const fpki_body *body) {
    return is_settled_by_heights(volume, body) || has_witness(volume, body, false);
}

bool fpki_volume_encloses(const fpki_volume *volume, const fpki_body *body) {
    if (is_settled_by_heights(volume, body)) {
        return volume->cuts.count == volume->cuts.section_count;
    }
    return !has_witness(volume, body, true) && has_witness(volume, body, false);
}
