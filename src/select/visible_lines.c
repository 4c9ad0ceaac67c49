/* The lines and points that show in a region. No ray hits them, so each is tried in turn, a line
 * once a pixel, until one is found that nothing hides. */
#include "select/visible_lines.h"

#include "select/cursor_space.h"
#include "select/point_hit.h"
#include "select/visibility.h"

typedef struct wire_search {
    fpki_guide guide;
    const fpki_stage *stage;
    fpki_body body;
    fpki_volume volume;
    fpki_aim aim; /* with the cursor at (0, 0), so that its offsets are pixels */
    fpki_sight sight;
} wire_search;

static uint32_t rank_wires(fpki_guide *guide, const fpki_node *node, uint32_t lanes, float *keys) {
    wire_search *search = (wire_search *)guide;
    f32x8_store(keys, f32x8_splat(0));
    fpki_cut_range cuts = fpki_cuts_from(&search->volume.cuts, 0);
    lanes = fpki_volume_sift(&search->volume, &cuts, node, lanes).touching;
    return fpki_shadows_sift(&search->sight.shadows, &search->body, node, lanes);
}

static bool shows_at(wire_search *search, const fpki_piece *piece, vec3d point) {
    const fpki_lasso *lasso = search->volume.lasso;
    if (lasso != NULL && !fpki_lasso_contains(lasso, fpki_aim_offset(&search->aim, point))) {
        return false;
    }
    fpk_hit hit;
    fpki_describe_point(search->stage, &search->body, piece, point, &hit);
    return fpki_stage_accepts(search->stage, &hit) &&
           !fpki_sight_is_blocked(&search->sight, &search->body, point);
}

static void try_wire(fpki_guide *guide, const fpki_piece *piece) {
    wire_search *search = (wire_search *)guide;
    fpki_polygon kept;
    fpki_polygon_set(&kept, piece);
    if (!fpki_polygon_clip(&kept, search->volume.cuts.planes, search->volume.cuts.count, NULL)) {
        return;
    }
    const fpki_stroke line =
        fpki_aim_stroke(&search->aim, kept.corners[0], kept.corners[kept.count - 1]);
    const uint32_t samples = (uint32_t)fpki_min(line.length, 2.0 * FPK_MAX_VIEWPORT) + 1;
    for (uint32_t i = 0; i < samples; i++) {
        if (shows_at(search, piece, fpki_stroke_point(&line, (i + 0.5) / samples * line.length))) {
            guide->limit = -INFINITY;
            return;
        }
    }
}

static bool wires_show(const fpki_stage *stage, const fpki_volume *world, uint32_t slot,
                       const fpki_region *region) {
    wire_search search;
    if (!fpki_body_make(stage, slot, &search.body) ||
        !fpki_volume_pull_back(world, &search.body, &search.volume)) {
        return false;
    }
    search.guide =
        (fpki_guide){.rank_boxes = rank_wires, .visit_piece = try_wire, .limit = INFINITY};
    search.stage = stage;
    fpki_aim_make(&stage->lens, (vec2d){0, 0}, &search.aim);
    fpki_aim_pull_back(&search.aim, &search.body, &search.aim);
    fpki_sight_start(&search.sight, stage, region->window);
    fpki_descend_body(&search.guide, &search.body);
    return search.guide.limit < 0;
}

static void judge_wires(const fpki_sweep *sweep, const fpki_volume *world,
                        fpki_slot_reader *doubtful) {
    const fpki_stage *stage = sweep->marks->stage;
    for (uint32_t slot = 0; fpki_read_slot(doubtful, &slot);) {
        if (fpki_object_corners(&stage->scene->objects[slot]) < 3 &&
            !fpki_query_ignores(stage->query, fpki_handle_of(stage->scene, slot)) &&
            wires_show(stage, world, slot, sweep->region)) {
            fpki_mark(sweep->marks->taken, slot);
        }
    }
}

void fpki_mark_unhidden(fpki_marks *marks, const fpki_region *region) {
    const fpki_sweep sweep = {marks, region, FPK_SELECT_VISIBLE, judge_wires, false};
    fpki_sweep_scene(&sweep);
}
