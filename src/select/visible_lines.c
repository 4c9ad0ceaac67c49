/* Each point is tested, and each line once per pixel, until one sample turns out to be visible. */
#include "select/visible_lines.h"

#include "select/cursor_space.h"
#include "select/point_hit.h"
#include "select/visibility.h"
#include "spatial/instance_traverse.h"

typedef struct line_search {
    const fpki_select_context *context;
    fpki_instance instance;
    fpki_region_volume volume;
    fpki_cursor_space screen; /* with the cursor at (0, 0), so that its offsets are pixels */

} line_search;

static uint32_t test_node(void *query, const fpki_bvh_node *node, uint32_t lanes, float limit,
                          float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    (void)keys;
    line_search *search = query;
    return fpki_volume_classify_aabbs(&search->volume, 0, node, lanes).touching;
}

static bool is_visible_at(line_search *search, const fpki_primitive *primitive, vec3d point) {
    const fpki_lasso *lasso = search->volume.lasso;
    if (lasso != NULL && !fpki_lasso_contains(lasso, fpki_cursor_offset(&search->screen, point))) {
        return false;
    }
    fpk_hit hit;
    fpki_hit_from_point(search->context, &search->instance, primitive, point, &hit);
    return fpki_select_accepts(search->context, &hit) &&
           !fpki_is_point_hidden(search->context, &search->instance, point);
}

static float visit_primitive(void *query, const fpki_primitive *primitive, float limit) {
    line_search *search = query;
    fpki_polygon kept;
    fpki_polygon_set(&kept, primitive);
    if (!fpki_polygon_clip(&kept, search->volume.clip.planes, search->volume.clip.count, NULL)) {
        return limit;
    }
    const fpki_screen_segment line =
        fpki_screen_segment_make(&search->screen, kept.corners[0], kept.corners[kept.count - 1]);
    const uint32_t samples = (uint32_t)fpki_min(line.length, 2.0 * FPK_MAX_VIEWPORT) + 1;
    for (uint32_t i = 0; i < samples; i++) {
        const vec3d point = fpki_screen_segment_point(&line, (i + 0.5) / samples * line.length);
        if (is_visible_at(search, primitive, point)) {
            return FPKI_STOP;
        }
    }
    return limit;
}

static bool has_visible_point(const fpki_region_query *query, uint32_t slot) {
    const fpki_select_context *context = query->context;
    line_search search;
    if (!fpki_instance_make(context->scene, context->query, slot, &search.instance) ||
        !fpki_volume_to_local(query->volume, &search.instance, &search.volume)) {
        return false;
    }
    search.context = context;
    fpki_cursor_space_make(&context->frame, (vec2d){0, 0}, &search.screen);
    fpki_cursor_space_to_local(&search.screen, &search.instance, &search.screen);

    return fpki_instance_traverse(&search.instance, &context->eye, NULL, FPKI_UNORDERED, INFINITY,
                                  test_node, visit_primitive, &search) == FPKI_STOP;
}

static void test_candidates(void *data, fpki_slot_reader *candidates) {
    const fpki_region_query *query = data;
    const fpk_scene *scene = query->context->scene;
    for (uint32_t slot = 0; fpki_read_slot(candidates, &slot);) {
        if (fpki_object_corner_count(&scene->objects[slot]) < 3 &&
            !fpki_query_ignores(query->context->query, fpki_handle_of(scene, slot)) &&
            has_visible_point(query, slot)) {
            fpki_bitset_set(query->bitsets->selected, slot);
        }
    }
}

void fpki_select_visible_lines(const fpki_region_query *query) {
    fpki_region_query_run(*query, test_candidates, false);
}
