#include "select/region_test.h"

typedef struct hunt {
    fpki_guide guide;
    const fpki_volume *volume;
    bool outside; /* the witness is to be outside the volume */
    vec3d vertex; /* of the piece that has it */
} hunt;

/* `touching` has the lanes that may hold a witness, and `inside` those that hold nothing else. */
FPKI_INLINE fpki_verdict sift_for_witness(const hunt *search, const fpki_node *node,
                                          uint32_t lanes) {
    const fpki_cuts *cuts = &search->volume->cuts;
    const uint32_t sections = search->outside ? cuts->section_count : 0;
    fpki_cut_range range = fpki_cuts_from(cuts, sections);
    const fpki_verdict verdict = fpki_volume_sift(search->volume, &range, node, lanes);
    if (!search->outside) {
        return verdict;
    }
    const uint32_t gone =
        fpki_negative_lanes(fpki_cuts_least(cuts, 0, sections, node, fpki_sieve_highest));
    const uint32_t cut =
        fpki_negative_lanes(fpki_cuts_least(cuts, 0, sections, node, fpki_sieve_lowest));
    return (fpki_verdict){lanes & ~gone & ~verdict.inside, lanes & ~cut & ~verdict.touching};
}

/* What reaches furthest in, or out, comes first. A lasso gives no heights to steer by, so there a
 * sure lane goes before any other. */
static uint32_t rank_boxes(fpki_guide *guide, const fpki_node *node, uint32_t lanes, float *keys) {
    const hunt *search = (hunt *)guide;
    const fpki_cuts *cuts = &search->volume->cuts;
    f32x8_store(
        keys, search->outside
                  ? fpki_cuts_least(cuts, cuts->section_count, cuts->count, node, fpki_sieve_lowest)
                  : f32x8_negate(fpki_cuts_least(cuts, 0, cuts->count, node, fpki_sieve_highest)));
    const fpki_verdict verdict = sift_for_witness(search, node, lanes);
    if (search->volume->lasso != NULL && verdict.inside != 0) {
        keys[fpki_lowest_bit(verdict.inside)] = -FLT_MAX;
    }
    return verdict.touching;
}

/* Whether there may be a witness on the swollen polygon; with no swell, whether there is
 * one on it. The polygon is used up. */
static bool may_hold_witness(const hunt *search, fpki_polygon *polygon, const fpki_swell *swell) {
    const fpki_volume *volume = search->volume;
    const fpki_cuts *cuts = &volume->cuts;
    const uint32_t clipping = search->outside ? cuts->section_count : cuts->count;
    if (!fpki_polygon_clip(polygon, cuts->planes, clipping, swell)) {
        return false;
    }
    for (uint32_t i = clipping; i < cuts->count; i++) {
        if (fpki_polygon_heights(polygon, cuts->planes[i], swell).low < 0) {
            return true;
        }
    }
    const fpki_overlap overlap =
        volume->lasso != NULL ? fpki_volume_lasso_overlap(volume, polygon, swell) : FPKI_INSIDE;
    return overlap != (search->outside ? FPKI_INSIDE : FPKI_OUTSIDE);
}

static void try_piece(fpki_guide *guide, const fpki_piece *piece) {
    fpki_polygon polygon;
    fpki_polygon_set(&polygon, piece);
    if (may_hold_witness((hunt *)guide, &polygon, NULL)) {
        ((hunt *)guide)->vertex = piece->corners[0];
        guide->limit = -INFINITY;
    }
}

static float try_patch(fpki_guide *guide, const fpki_patch *patch) {
    fpki_polygon polygon;
    fpki_polygon_set(&polygon, &patch->piece);
    const fpki_swell *swell = patch->swell.share > 0 ? &patch->swell : NULL;
    if (!fpki_polygon_clip(&polygon, &patch->facing, 1, swell) ||
        !may_hold_witness((hunt *)guide, &polygon, swell)) {
        return INFINITY;
    }
    const fpki_piece corner = {.corners = {patch->piece.corners[0]}, .count = 1};
    if (swell == NULL) {
        guide->limit = -INFINITY;
    } else if (plane3d_height(patch->facing, corner.corners[0]) > 0) {
        try_piece(guide, &corner);
    }
    return 0;
}

void fpki_witnesses_start(fpki_witnesses *witnesses) {
    for (size_t i = 0; i < FPKI_WITNESS_MESHES; i++) {
        witnesses->lists[i].mesh = NULL;
    }
}

static bool has_known_witness(const hunt *search, const fpki_witness_list *list) {
    uint32_t sure = 0;
    for (uint32_t i = 0; i < FPKI_WITNESS_NODES && i * FPKI_WIDTH < list->count && sure == 0; i++) {
        sure = sift_for_witness(search, &list->points[i], 0xFF).inside;
    }
    return sure != 0;
}

static void remember(fpki_witness_list *list, const fpk_mesh *mesh, vec3d vertex) {
    const f32x4 point = f32x4_set((float)vertex.x, (float)vertex.y, (float)vertex.z, 0);
    const fpki_bounds bounds = fpki_bounds_pad(fpki_bounds_between(point, point));
    const uint32_t first = list->mesh == mesh ? list->count : 0;
    const uint32_t end = list->mesh == mesh ? first + 1 : FPKI_WIDTH * FPKI_WITNESS_NODES;
    for (uint32_t i = first; i < end; i++) {
        fpki_lane_set_bounds(&list->points[i / FPKI_WIDTH % FPKI_WITNESS_NODES], i % FPKI_WIDTH,
                             bounds);
    }
    list->mesh = mesh;
    list->count = first + 1;
}

static bool has_witness(const fpki_body *body, const fpki_volume *volume, bool outside,
                        fpki_witnesses *witnesses) {
    hunt search = {.guide = {.rank_boxes = rank_boxes,
                             .rank_patch = try_patch,
                             .visit_piece = try_piece,
                             .cuts = outside ? NULL : &volume->cuts,
                             .limit = INFINITY},
                   .volume = volume,
                   .outside = outside};
    /* A vertex alone cannot say whether its face is culled. */
    const fpk_mesh *mesh = body->culled ? NULL : body->object->mesh;
    fpki_witness_list *list = &witnesses->lists[fpki_witness_place(mesh)];
    if (mesh != NULL && list->mesh == mesh && has_known_witness(&search, list)) {
        return true;
    }
    fpki_descend_body(&search.guide, body);
    const bool found = search.guide.limit < 0;
    if (found && mesh != NULL) {
        remember(list, mesh, search.vertex);
    }
    return found;
}

/* But for a mesh, heights are exact: each cut that is left has some of the body on either side. */
static bool is_settled_by_heights(const fpki_body *body, const fpki_volume *volume) {
    return body->object->mesh == NULL && !body->culled && volume->lasso == NULL &&
           volume->cuts.count <= 1;
}

bool fpki_body_touches(const fpki_body *body, const fpki_volume *volume,
                       fpki_witnesses *witnesses) {
    return is_settled_by_heights(body, volume) || has_witness(body, volume, false, witnesses);
}

bool fpki_body_is_enclosed(const fpki_body *body, const fpki_volume *volume,
                           fpki_witnesses *witnesses) {
    if (is_settled_by_heights(body, volume)) {
        return volume->cuts.count == volume->cuts.section_count;
    }
    return !has_witness(body, volume, true, witnesses) &&
           has_witness(body, volume, false, witnesses);
}
