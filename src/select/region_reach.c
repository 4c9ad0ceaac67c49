/* The search opens only the subtrees that have a pixel radius and lie on the region's border, each
 * by its own radius. So one large icon costs nothing elsewhere. */
#include "select/region_reach.h"

#include "mesh/traverse.h"
#include "scene/shape_class.h"
#include "scene/traverse.h"

/* The region, as the scene's BVH or one instance's sees it. */
typedef struct reach_search {
    const fpki_region_query *query;
    fpki_bvh_kind kind;
    fpki_clip_planes clip; /* the section, near and far planes */
    fpki_projection screen;
    double radius; /* of the instance */
} reach_search;

/* Returns the lanes within a radius of the region, less those that are inside it if that is asked.
 */
static uint32_t lanes_in_reach(const reach_search *search, const fpki_bvh_node *node,
                               uint32_t lanes, double radius, bool skips_inside) {
    const fpki_clip_planes *clip = &search->clip;
    const fpki_aabb_windows aabbs = fpki_aabb_windows_make(&search->screen, node);
    lanes &= ~aabbs.behind_eye & ~f32x8_negative_lanes(fpki_clip_planes_min(
                                     clip, 0, clip->count, node, fpki_cull_plane_max));
    const vec2d center = search->screen.center;
    for (uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
        const uint32_t i = fpki_lowest_bit(rest);
        const fpki_window window =
            fpki_window_intersect(/* a NaN is no bound */
                                  (fpki_window){{center.x + f32x8_lane(&aabbs.min[0], i),
                                                 center.y + f32x8_lane(&aabbs.min[1], i)},
                                                {center.x + f32x8_lane(&aabbs.max[0], i),
                                                 center.y + f32x8_lane(&aabbs.max[1], i)}},
                                  fpki_infinite_window());
        const fpki_region *region = search->query->region;
        const fpki_overlap overlap =
            fpki_region_overlap_window(region, fpki_window_grow(window, radius));
        lanes ^= (uint32_t)(overlap == FPKI_OUTSIDE || (overlap == FPKI_INSIDE && skips_inside))
                 << i;
    }
    return lanes;
}

static uint32_t test_mesh_node(void *query, const fpki_bvh_node *node, uint32_t lanes, float limit,
                               float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    (void)keys;
    const reach_search *search = query;
    return lanes_in_reach(search, node, lanes, search->radius, false);
}

static float visit_primitive(void *query, const fpki_primitive *primitive, float limit) {
    const reach_search *search = query;
    fpki_polygon kept;
    fpki_polygon_set(&kept, primitive);
    return fpki_polygon_clip(&kept, search->clip.planes, search->clip.count, NULL) &&
                   fpki_region_reaches(
                       search->query->region, fpki_project_point(&search->screen, kept.corners[0]),
                       fpki_project_point(&search->screen, kept.corners[kept.count - 1]),
                       search->radius)
               ? FPKI_STOP
               : limit;
}

static uint32_t test_scene_node(void *query, const fpki_bvh_node *node, uint32_t lanes, float limit,
                                float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    (void)keys;
    const reach_search *search = query;
    const float radius =
        fpki_node_draw_style(search->query->context->scene, search->kind, node).pixel_radius;
    return radius > 0 ? lanes_in_reach(search, node, lanes, radius, true) : 0;
}

static float visit_object(void *query, uint32_t slot, float limit) {
    const reach_search *world = query;
    const fpki_select_context *context = world->query->context;
    uint64_t *selected = world->query->bitsets->selected;
    reach_search local;
    local.query = world->query;
    local.radius = fpki_bitset_has(selected, slot)
                       ? 0
                       : fpki_object_draw_style(context->scene, slot).pixel_radius;
    fpki_instance instance;
    if (local.radius == 0 || !fpki_instance_make(context->scene, context->query, slot, &instance) ||
        !fpki_clip_planes_to_local(&world->clip, &instance, &local.clip)) {
        return limit;
    }
    fpki_projection_to_local(&world->screen, &instance.transform, &local.screen);
    fpki_projection_set_cull_planes(&local.screen);
    if (fpki_mesh_traverse_primitives(instance.object->mesh, (fpki_primitive_filter){0},
                                      FPKI_UNORDERED, INFINITY, test_mesh_node, visit_primitive,
                                      &local) == FPKI_STOP) {
        fpki_bitset_set(selected, slot);
    }
    return limit;
}

void fpki_select_by_reach(const fpki_region_query *query) {
    const fpki_select_context *context = query->context;
    const fpki_camera_frame *frame = &context->frame;
    reach_search search;
    search.query = query;
    search.screen = (fpki_projection){.planes = {frame->x, frame->y, frame->w}};
    fpki_projection_move_center(&search.screen, frame->center);
    fpki_projection_set_cull_planes(&search.screen);
    for (search.kind = FPKI_MAIN_BVH; search.kind < FPKI_BVH_KINDS; search.kind++) {
        fpki_select_clip_planes(context, search.kind, NULL, &search.clip);
        (void)fpki_scene_traverse(context->scene, search.kind, context->query, FPKI_UNORDERED,
                                  INFINITY, test_scene_node, visit_object, &search);
    }
}
