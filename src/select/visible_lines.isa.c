/* Each point is tested, and each line once per pixel, until one sample turns out to be visible. A
 * sample is hidden if the four pixel centres around it hide it, by the rule of visible_hiding.h, or
 * if its own ray says so. The tile's depths settle the first test for most, and for whole AABBs. */
#include "select/visible_lines.h"

#include "mesh/traverse.h"
#include "select/point_hit.h"
#include "select/visibility.h"
#include "select/visible_culling.h"
#include "select/visible_pick.h"

/* A cell with more open pixels than this has a hole, or a surface that is not drawn. */
enum { MAX_CRACK_PIXELS = 2 * FPKI_CELL_SIDE };

/* In a footprint with a smaller width plus height, the samples pick the few pixels that they need.
 */
enum { LARGE_FOOTPRINT = 8 * FPKI_CELL_SIDE };

typedef struct line_search {
    fpki_depth_tile *tile;
    fpki_instance instance;
    fpki_draw_style style;
    /* These are in the instance's local space. Samples use a projection that is the same in every
     * tile, so that exactly one tile takes each. */
    fpki_clip_planes frustum;
    fpki_depth_projection for_aabbs, for_samples;
} line_search;

/* Returns whether a footprint stays open once its cracks are picked. A pixel centre on the edge
 * between two triangles is not drawn, and one such pixel would keep every AABB around it open. */
static bool is_open_past_cracks(fpki_depth_tile *tile, const fpki_footprint *footprint,
                                fpki_footprint_kind kind) {
    if (footprint->max[0] - footprint->min[0] + footprint->max[1] - footprint->min[1] <
        LARGE_FOOTPRINT) {
        return fpki_footprint_is_open(tile, footprint, kind);
    }
    fpki_tile_pixel cell = fpki_first_cell(footprint);
    do {
        for (uint64_t open = 0; (open = fpki_open_pixels(tile, footprint, cell)) != 0;) {
            if ((open & tile->picked[cell.y][cell.x]) != 0 ||
                fpki_count_bits(open) > MAX_CRACK_PIXELS) {
                return true;
            }
            fpki_pick_pixel(tile, fpki_cell_pixel(cell, fpki_lowest_bit(open)));
        }
    } while (fpki_next_cell(footprint, &cell));
    return false;
}

static uint32_t test_node(void *query, const fpki_bvh_node *node, uint32_t lanes, float limit,
                          float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    const line_search *search = query;
    const fpki_clip_planes *frustum = &search->frustum;
    lanes &= ~f32x8_negative_lanes(
        fpki_clip_planes_min(frustum, 0, frustum->count, node, fpki_cull_plane_max));
    return fpki_tile_test_aabbs(search->tile, &search->for_aabbs, FPKI_LINE_FOOTPRINT,
                                search->style.depth_bias, node, lanes, keys, is_open_past_cracks);
}

/* Returns whether the tile's depths at four pixel centres, from `corner` on, are all under a depth.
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

/* A pick finds only the nearest surface, and a flatter one behind it may have a lower sloped depth.
 */
static bool do_all_hide(const fpki_depth_tile *tile, fpki_tile_pixel corner, double depth) {
    for (int32_t i = 0; i < 4; i++) {
        const fpki_tile_pixel pixel = {corner.x + i % 2, corner.y + i / 2};
        if (!(tile->depths[pixel.y][pixel.x] < depth) &&
            !fpki_pixel_center_hides(tile->view, fpki_tile_pixel_center(tile, pixel),
                                     tile->priority, depth)) {
            return false;
        }
    }
    return true;
}

static bool is_accepted(const line_search *search, const fpki_primitive *primitive, vec3d point) {
    const fpki_select_context *context = search->tile->view->context;
    if (context->query->accept == NULL) {
        return true;
    }
    fpk_hit hit;
    fpki_hit_from_point(context, &search->instance, primitive, point, &hit);
    return fpki_select_accepts(context, &hit);
}

/* The bias is a distance along the sample's own ray. */
static double biased_depth(const line_search *search, vec3d point, vec2d pixel) {
    const fpki_pixel_view *view = search->tile->view;
    const double depth = plane3d_eval(search->for_samples.depth, point);
    if (search->style.depth_bias == 0) {
        return depth;
    }
    const fpk_ray ray = fpki_camera_frame_ray(&view->context->frame, pixel);
    return depth - search->style.depth_bias * fpki_min(fpki_depth_slope(view, &ray), 1);
}

/* The sample is already within the search's frustum. */
static bool reaches_region(const line_search *search, vec2d pixel) {
    const fpki_region *region = search->tile->region;
    return search->style.pixel_radius > 0
               ? fpki_region_reaches(region, pixel, pixel, search->style.pixel_radius)
               : region->lasso == NULL || fpki_lasso_contains(region->lasso, pixel);
}

static bool is_visible_at(const line_search *search, const fpki_primitive *primitive, vec3d point,
                          vec2d pixel) {
    fpki_depth_tile *tile = search->tile;
    const vec2d offset = {floor(pixel.x - 0.5) + 0.5 - tile->first.x,
                          floor(pixel.y - 0.5) + 0.5 - tile->first.y};
    if (!(offset.x >= 0 && offset.x < tile->size[0] - 1 && offset.y >= 0 &&
          offset.y < tile->size[1] - 1)) {
        return false;
    }
    const fpki_tile_pixel corner = {(int32_t)offset.x, (int32_t)offset.y};
    const double depth = fpki_hiding_depth(tile->view, biased_depth(search, point, pixel));
    return !are_all_nearer(tile, corner, depth) && reaches_region(search, pixel) &&
           is_accepted(search, primitive, point) &&
           !fpki_is_point_hidden(tile->view->context, &search->instance, point) &&
           !do_all_hide(tile, corner, depth);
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

/* Takes the frustum that the object's radius reaches the region from to its local space. Its planes
 * take much stack, so it is not inlined into a caller of rays. */
static FPKI_NOINLINE bool set_wide_frustum(line_search *search) {
    const fpki_select_context *context = search->tile->view->context;
    const fpki_window window = fpki_select_window_in_reach(context, &search->tile->region->window,
                                                           search->style.pixel_radius);
    fpki_clip_planes frustum;
    fpki_select_clip_planes(context, fpki_object_bvh_kind(search->instance.object), &window,
                            &frustum);
    return fpki_clip_planes_to_local(&frustum, &search->instance, &search->frustum);
}

void fpki_select_lines(fpki_depth_tile *tile, const fpki_clip_planes *frustum, uint32_t slot) {
    const fpki_select_context *context = tile->view->context;
    line_search search;
    search.tile = tile;
    search.style = fpki_object_draw_style(context->scene, slot);
    if (!fpki_instance_make(context->scene, context->query, slot, &search.instance) ||
        !(search.style.pixel_radius > 0
              ? set_wide_frustum(&search)
              : fpki_clip_planes_to_local(frustum, &search.instance, &search.frustum)) ||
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
