/* The lines and points that show in a region. No ray hits them, so each is tried in turn, a line
 * once a pixel, until one is found that nothing hides. */
#include "select/visible_lines.h"

#include "select/cursor_space.h"
#include "select/point_hit.h"
#include "select/visibility.h"

typedef struct wire_search {
    fpki_guide guide;
    const fpki_select_context *view;
    fpki_instance instance;
    fpki_region_volume volume;
    fpki_cursor_space cursor_space; /* with the cursor at (0, 0), so that its offsets are pixels */
    fpki_visibility sight;
} wire_search;

static uint32_t rank_wires(fpki_guide *guide, const fpki_bvh_node *node, uint32_t lanes,
                           float *keys) {
    wire_search *search = (wire_search *)guide;
    f32x8_store(keys, f32x8_splat(0));
    fpki_plane_subset clip = fpki_plane_subset_from(&search->volume.clip, 0);
    lanes = fpki_volume_classify_aabbs(&search->volume, &clip, node, lanes).touching;
    return fpki_occluders_cull_aabbs(&search->sight.occluders, &search->instance, node, lanes);
}

static bool shows_at(wire_search *search, const fpki_primitive *primitive, vec3d point) {
    const fpki_lasso *lasso = search->volume.lasso;
    if (lasso != NULL &&
        !fpki_lasso_contains(lasso, fpki_cursor_offset(&search->cursor_space, point))) {
        return false;
    }
    fpk_hit hit;
    fpki_hit_from_point(search->view, &search->instance, primitive, point, &hit);
    return fpki_select_accepts(search->view, &hit) &&
           !fpki_point_is_hidden(&search->sight, &search->instance, point);
}

static void try_wire(fpki_guide *guide, const fpki_primitive *primitive) {
    wire_search *search = (wire_search *)guide;
    fpki_polygon kept;
    fpki_polygon_set(&kept, primitive);
    if (!fpki_polygon_clip(&kept, search->volume.clip.planes, search->volume.clip.count, NULL)) {
        return;
    }
    const fpki_screen_segment line = fpki_screen_segment_make(
        &search->cursor_space, kept.corners[0], kept.corners[kept.count - 1]);
    const uint32_t samples = (uint32_t)fpki_min(line.length, 2.0 * FPK_MAX_VIEWPORT) + 1;
    for (uint32_t i = 0; i < samples; i++) {
        if (shows_at(search, primitive,
                     fpki_screen_segment_point(&line, (i + 0.5) / samples * line.length))) {
            guide->limit = -INFINITY;
            return;
        }
    }
}

static bool wires_show(const fpki_select_context *view, const fpki_region_volume *world,
                       uint32_t slot, const fpki_region *region) {
    wire_search search;
    if (!fpki_instance_make(view, slot, &search.instance) ||
        !fpki_volume_to_local(world, &search.instance, &search.volume)) {
        return false;
    }
    search.guide =
        (fpki_guide){.rank_boxes = rank_wires, .visit_piece = try_wire, .limit = INFINITY};
    search.view = view;
    fpki_cursor_space_make(&view->frame, (vec2d){0, 0}, &search.cursor_space);
    fpki_cursor_space_to_local(&search.cursor_space, &search.instance, &search.cursor_space);
    fpki_visibility_init(&search.sight, view, region->window);
    fpki_descend_body(&search.guide, &search.instance);
    return search.guide.limit < 0;
}

static void judge_wires(const fpki_sweep *sweep, const fpki_region_volume *world,
                        fpki_slot_reader *doubtful) {
    const fpki_select_context *view = sweep->bitsets->view;
    for (uint32_t slot = 0; fpki_read_slot(doubtful, &slot);) {
        if (fpki_object_corners(&view->scene->objects[slot]) < 3 &&
            !fpki_query_ignores(view->query, fpki_handle_of(view->scene, slot)) &&
            wires_show(view, world, slot, sweep->region)) {
            fpki_bitset_set(sweep->bitsets->selected, slot);
        }
    }
}

void fpki_select_visible_lines(fpki_object_bitsets *bitsets, const fpki_region *region) {
    const fpki_sweep sweep = {bitsets, region, FPK_SELECT_VISIBLE, judge_wires, false};
    fpki_sweep_scene(&sweep);
}
