/* Each point is tested, and each line once per pixel, until one sample turns out to be visible. A
 * sample is hidden if the four pixel centres around it are, by fpki_hiding_depth, or else if its
 * own ray says so. The first test also culls whole AABBs. */
#include "select/visible_lines.h"

#include "mesh/traverse.h"
#include "select/point_hit.h"
#include "select/visibility.h"
#include "select/visible_culling.h"
#include "select/visible_pick.h"

typedef struct line_search {
    fpki_depth_tile *tile;
    fpki_instance instance;
    /* These are in the instance's local space. Samples use a projection that is the same in every
     * tile, so that exactly one tile takes each. */
    fpki_clip_planes frustum;
    fpki_depth_projection for_aabbs, for_samples;
} line_search;

static uint32_t test_node(void *query, const fpki_bvh_node *node, uint32_t lanes, float limit,
                          float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    const line_search *search = query;
    const fpki_clip_planes *frustum = &search->frustum;
    lanes &= ~f32x8_negative_lanes(
        fpki_clip_planes_min(frustum, 0, frustum->count, node, fpki_cull_plane_max));
    return fpki_tile_test_aabbs(search->tile, &search->for_aabbs, FPKI_LINE_FOOTPRINT, node, lanes,
                                keys);
}

/* Returns whether the picks at four pixel centres, from `corner` on, are all nearer than a depth.
 * It picks as few of them as it can, the farthest first. */
static bool are_all_nearer(fpki_depth_tile *tile, fpki_tile_pixel corner, double depth) {
    for (;;) {
        fpki_tile_pixel farthest = corner;
        bool are_nearer = true;
        for (int32_t i = 0; i < 4; i++) {
            const fpki_tile_pixel pixel = {corner.x + i % 2, corner.y + i / 2};
            const float bound = tile->depths[pixel.y][pixel.x];
            if (!(bound < depth)) {
                if (fpki_tile_is_picked(tile, pixel)) {
                    return false;
                }
                farthest =
                    are_nearer || bound > tile->depths[farthest.y][farthest.x] ? pixel : farthest;
                are_nearer = false;
            }
        }
        if (are_nearer) {
            return true;
        }
        fpki_pick_pixel(tile, farthest);
    }
}

static bool is_visible_at(const line_search *search, const fpki_primitive *primitive, vec3d point,
                          vec2d pixel) {
    fpki_depth_tile *tile = search->tile;
    const fpki_select_context *context = tile->view->context;
    const vec2d corner = {floor(pixel.x - 0.5) + 0.5 - tile->first.x,
                          floor(pixel.y - 0.5) + 0.5 - tile->first.y};
    const fpki_lasso *lasso = tile->region->lasso;
    if (!(corner.x >= 0 && corner.x < tile->size[0] - 1 && corner.y >= 0 &&
          corner.y < tile->size[1] - 1) ||
        (lasso != NULL && !fpki_lasso_contains(lasso, pixel)) ||
        are_all_nearer(
            tile, (fpki_tile_pixel){(int32_t)corner.x, (int32_t)corner.y},
            fpki_hiding_depth(tile->view, plane3d_eval(search->for_samples.depth, point)))) {
        return false;
    }
    if (context->query->accept != NULL) {
        fpk_hit hit;
        fpki_hit_from_point(context, &search->instance, primitive, point, &hit);
        if (!fpki_select_accepts(context, &hit)) {
            return false;
        }
    }
    return !fpki_is_point_hidden(context, &search->instance, point);
}

/* Narrows a range of fractions along a segment to about those that fall on the tile, on one axis.
 */
static void narrow_to_tile(double start, double run, int32_t size, fpki_interval *fractions) {
    const double enter = (-1 - start) / run;
    const double leave = (size - start) / run;
    fractions->low = fpki_max(fpki_min(enter, leave), fractions->low);
    fractions->high = fpki_min(fpki_max(enter, leave), fractions->high);
}

static float visit_primitive(void *query, const fpki_primitive *primitive, float limit) {
    const line_search *search = query;
    const fpki_depth_tile *tile = search->tile;
    fpki_polygon kept;
    fpki_polygon_set(&kept, primitive);
    if (!fpki_polygon_clip(&kept, search->frustum.planes, search->frustum.count, NULL)) {
        return limit;
    }
    const fpki_projection *screen = &search->for_samples.screen;
    const vec3d ends[2] = {kept.corners[0], kept.corners[kept.count - 1]};
    const double w[2] = {plane3d_eval(screen->planes[FPKI_SCREEN_W], ends[0]),
                         plane3d_eval(screen->planes[FPKI_SCREEN_W], ends[1])};
    const vec2d start = fpki_project_point(screen, ends[0]);
    const vec2d end = fpki_project_point(screen, ends[1]);
    const vec2d run = {end.x - start.x, end.y - start.y};
    const double samples = floor(fpki_min(vec2d_length(run), 2.0 * FPK_MAX_VIEWPORT)) + 1;
    fpki_interval on_tile = {0, 1};
    narrow_to_tile(start.x - tile->first.x, run.x, tile->size[0], &on_tile);
    narrow_to_tile(start.y - tile->first.y, run.y, tile->size[1], &on_tile);
    for (uint32_t i = (uint32_t)(fpki_min(on_tile.low, 1) * samples); i < on_tile.high * samples;
         i++) {
        const double fraction = (i + 0.5) / samples;
        const double in_space = fraction * w[0] / (fraction * w[0] + (1 - fraction) * w[1]);
        const vec3d point = vec3d_add_scaled(ends[0], vec3d_sub(ends[1], ends[0]), in_space);
        const vec2d pixel = {start.x + fraction * run.x, start.y + fraction * run.y};
        if (is_visible_at(search, primitive, point, pixel)) {
            return FPKI_STOP;
        }
    }
    return limit;
}

void fpki_select_lines(fpki_depth_tile *tile, const fpki_clip_planes *frustum, uint32_t slot) {
    const fpki_select_context *context = tile->view->context;
    line_search search;
    search.tile = tile;
    if (!fpki_instance_make(context->scene, context->query, slot, &search.instance) ||
        !fpki_clip_planes_to_local(frustum, &search.instance, &search.frustum) ||
        fpki_query_ignores(context->query, fpki_handle_of(context->scene, slot))) {
        return;
    }
    const fpki_affine_f64 *transform = &search.instance.transform;
    fpki_depth_projection_make(tile->view, transform, context->frame.center, &search.for_samples);
    fpki_depth_projection_make(tile->view, transform, fpki_tile_middle(tile), &search.for_aabbs);
    fpki_depth_projection_set_cull_planes(&search.for_aabbs);
    if (fpki_mesh_traverse_primitives(search.instance.object->mesh, (fpki_primitive_filter){0},
                                      FPKI_NEAREST_FIRST, INFINITY, test_node, visit_primitive,
                                      &search) == FPKI_STOP) {
        fpki_bitset_set(tile->selected, slot);
    }
}
