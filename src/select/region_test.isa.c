#include "select/region_test.h"

#include "select/region_shape_points.h"
#include "spatial/capsule_patches.h"
#include "spatial/instance_traverse.h"

typedef enum wanted_side { INSIDE_VOLUME, OUTSIDE_VOLUME } wanted_side;

/* A search for one point of an instance on the wanted side of the volume. */
typedef struct point_search {
    const fpki_region_volume *volume;
    wanted_side side;
    vec3d vertex; /* for the cache: a vertex of the primitive that was found, on either side */
} point_search;

/* Classifies AABBs as touching, or wholly on, the wanted side. Points that a section plane
 * clips away are on neither side. *depths is as in fpki_classify_by_lasso. */
FPKI_INLINE fpki_classification classify_for_side(const point_search *search,
                                                  const fpki_bvh_node *node, uint32_t lanes,
                                                  f32x8 *depths) {
    const fpki_region_volume *volume = search->volume;
    const fpki_clip_planes *clip = &volume->clip;
    const uint32_t sections = search->side == OUTSIDE_VOLUME ? clip->section_count : 0;
    fpki_plane_subset planes = fpki_plane_subset_from(clip, sections);
    fpki_classification classes = fpki_classify_aabbs(clip, &planes, node, lanes);
    if (volume->lasso != NULL) {
        classes = fpki_classify_by_lasso(volume->lasso, &volume->culling, node, classes, depths);
    }
    if (search->side == INSIDE_VOLUME) {
        return classes;
    }
    const uint32_t wholly_clipped =
        f32x8_negative_lanes(fpki_clip_planes_min(clip, 0, sections, node, fpki_cull_plane_max));
    const uint32_t partly_clipped =
        f32x8_negative_lanes(fpki_clip_planes_min(clip, 0, sections, node, fpki_cull_plane_min));
    return (fpki_classification){lanes & ~wholly_clipped & ~classes.inside,
                                 lanes & ~partly_clipped & ~classes.touching};
}

/* The child that reaches furthest into the wanted side goes first. With a lasso, a child that is
 * wholly on that side goes before any other, and next come those whose middles are. */
static uint32_t test_node(void *query, const fpki_bvh_node *node, uint32_t lanes, float limit,
                          float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    const point_search *search = query;
    const fpki_region_volume *volume = search->volume;
    const fpki_clip_planes *clip = &volume->clip;
    const bool wants_outside = search->side == OUTSIDE_VOLUME;
    f32x8 depths = f32x8_splat(0);
    const fpki_classification classes = classify_for_side(search, node, lanes, &depths);
    if (volume->lasso != NULL && volume->culling.has_edges) {
        const f32x8 reach = f32x8_min(f32x8_abs(depths), f32x8_splat(0x1p20F));
        f32x8_store(keys,
                    f32x8_select(wants_outside ? depths : f32x8_negate(depths),
                                 f32x8_sub(reach, f32x8_splat(0x1p22F)), f32x8_negate(reach)));
    } else {
        f32x8_store(keys, wants_outside
                              ? fpki_clip_planes_min(clip, clip->section_count, clip->count, node,
                                                     fpki_cull_plane_min)
                              : f32x8_negate(fpki_clip_planes_min(clip, 0, clip->count, node,
                                                                  fpki_cull_plane_max)));
    }
    if (volume->lasso != NULL && classes.inside != 0) {
        keys[fpki_lowest_bit(classes.inside)] = -FLT_MAX;
    }
    return classes.touching;
}

/* Returns whether the polygon has a point on the wanted side or, with an `error`, whether the
 * surface that it approximates may have one. It clips the polygon in place. */
static bool may_reach_side(const point_search *search, fpki_polygon *polygon,
                           const fpki_tessellation_error *error) {
    const fpki_region_volume *volume = search->volume;
    const fpki_clip_planes *clip = &volume->clip;
    const uint32_t clip_count = search->side == OUTSIDE_VOLUME ? clip->section_count : clip->count;
    if (!fpki_polygon_clip(polygon, clip->planes, clip_count, error)) {
        return false;
    }
    for (uint32_t i = clip_count; i < clip->count; i++) {
        if (fpki_polygon_plane_range(polygon, clip->planes[i], error).low < 0) {
            return true;
        }
    }
    const fpki_overlap overlap =
        volume->lasso != NULL ? fpki_volume_lasso_overlap(volume, polygon, error) : FPKI_INSIDE;
    return overlap != (search->side == OUTSIDE_VOLUME ? FPKI_INSIDE : FPKI_OUTSIDE);
}

static float visit_primitive(void *query, const fpki_primitive *primitive, float limit) {
    point_search *search = query;
    fpki_polygon polygon;
    fpki_polygon_set(&polygon, primitive);
    if (!may_reach_side(search, &polygon, NULL)) {
        return limit;
    }
    search->vertex = primitive->corners[0];
    return FPKI_STOP;
}

/* A patch's corners lie on the surface, so its first corner may end the search early. */
static float test_patch(void *query, const fpki_capsule_patch *patch, float *limit) {
    fpki_polygon polygon;
    fpki_polygon_set(&polygon, &patch->primitive);
    const fpki_tessellation_error *error = patch->error.relative > 0 ? &patch->error : NULL;
    if (!fpki_polygon_clip(&polygon, &patch->front_side, 1, error) ||
        !may_reach_side(query, &polygon, error)) {
        return INFINITY;
    }
    const fpki_primitive corner = {.corners = {patch->primitive.corners[0]}, .count = 1};
    if (error == NULL) {
        *limit = FPKI_STOP;
    } else if (plane3d_eval(patch->front_side, corner.corners[0]) > 0) {
        *limit = visit_primitive(query, &corner, *limit);
    }
    return 0; /* the patch is undecided, and any finite key has it subdivided */
}

static bool has_cached_point(const point_search *search, const fpki_cached_vertices *cached) {
    uint32_t found = 0;
    for (uint32_t i = 0; cached != NULL && i < FPKI_VERTEX_CACHE_NODES &&
                         i * FPKI_BVH_WIDTH < cached->count && found == 0;
         i++) {
        f32x8 depths;
        found = classify_for_side(search, &cached->points[i], 0xFF, &depths).inside;
    }
    return found != 0;
}

static bool has_box_corner(const point_search *search, const fpki_instance *box) {
    const vec3x8 points = fpki_shape_points(box->object, box->details);
    fpki_bvh_node corners;
    fpki_set_padded_rows(corners.planes[0], points.x, points.x, points.x);
    fpki_set_padded_rows(corners.planes[1], points.y, points.y, points.y);
    fpki_set_padded_rows(corners.planes[2], points.z, points.z, points.z);
    f32x8 depths;
    return classify_for_side(search, &corners, 0xFF, &depths).inside != 0;
}

static bool may_box_reach_side(const point_search *search, const fpk_box *box) {
    fpki_bvh_node whole;
    fpki_node_clear(&whole);
    fpki_set_child_aabb(&whole, 0, fpki_aabb_pad(fpki_aabb_from_box(box)));
    f32x8 depths;
    return classify_for_side(search, &whole, 1, &depths).touching != 0;
}

static bool has_point(const fpki_select_context *context, const fpki_instance *instance,
                      const fpki_region_volume *volume, wanted_side side,
                      fpki_vertex_cache *cache) {
    point_search search = {.volume = volume, .side = side};
    if (fpki_object_is_round(instance->object)) {
        return fpki_traverse_capsule_patches(instance, &context->eye, INFINITY, test_patch,
                                             &search) == FPKI_STOP;
    }
    if (instance->object->mesh == NULL && volume->lasso != NULL) {
        if (!may_box_reach_side(&search, &instance->details->box)) {
            return false;
        }
        if (!instance->culls_back_faces && has_box_corner(&search, instance)) {
            return true;
        }
    }
    /* The cache is of no use with back-face culling, since a vertex does not tell which way its
     * face turns. */
    const fpk_mesh *mesh = instance->culls_back_faces ? NULL : instance->object->mesh;
    if (mesh != NULL && has_cached_point(&search, fpki_vertex_cache_find(cache, mesh))) {
        return true;
    }
    const fpki_clip_planes *clip = side == INSIDE_VOLUME ? &volume->clip : NULL;
    const bool found =
        fpki_instance_traverse(instance, &context->eye, clip, FPKI_NEAREST_FIRST, INFINITY,
                               test_node, visit_primitive, &search) == FPKI_STOP;
    if (found && mesh != NULL) {
        fpki_vertex_cache_add(cache, mesh, search.vertex);
    }
    return found;
}

/* For a box, sphere or capsule, fpki_clip_planes_to_local keeps exactly the planes that cross it.
 * If one at most is left, that alone decides. */
static bool is_decided_by_planes(const fpki_instance *instance, const fpki_region_volume *volume) {
    return instance->object->mesh == NULL && !instance->culls_back_faces && volume->lasso == NULL &&
           volume->clip.count <= 1;
}

bool fpki_instance_touches(const fpki_select_context *context, const fpki_instance *instance,
                           const fpki_region_volume *volume, fpki_vertex_cache *cache) {
    return is_decided_by_planes(instance, volume) ||
           has_point(context, instance, volume, INSIDE_VOLUME, cache);
}

bool fpki_instance_is_enclosed(const fpki_select_context *context, const fpki_instance *instance,
                               const fpki_region_volume *volume, fpki_vertex_cache *cache) {
    if (is_decided_by_planes(instance, volume)) {
        /* It is enclosed unless a plane of the region itself crosses it. */
        return volume->clip.count == volume->clip.section_count;
    }
    return !has_point(context, instance, volume, OUTSIDE_VOLUME, cache) &&
           has_point(context, instance, volume, INSIDE_VOLUME, cache);
}
