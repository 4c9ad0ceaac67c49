#include "select/region_test.h"

typedef struct hunt {
    fpki_guide guide;
    const fpki_region_volume *volume;
    bool outside; /* the witness is to be outside the volume */
    vec3d vertex; /* of the piece that has it */
} hunt;

/* `touching` has the lanes that may hold a witness, and `inside` those that hold nothing else. */
FPKI_INLINE fpki_classification sift_for_witness(const hunt *search, const fpki_bvh_node *node,
                                                 uint32_t lanes) {
    const fpki_clip_planes *clip = &search->volume->clip;
    const uint32_t sections = search->outside ? clip->section_count : 0;
    fpki_plane_subset range = fpki_plane_subset_from(clip, sections);
    const fpki_classification classes =
        fpki_volume_classify_aabbs(search->volume, &range, node, lanes);
    if (!search->outside) {
        return classes;
    }
    const uint32_t gone =
        fpki_negative_lanes(fpki_clip_planes_min(clip, 0, sections, node, fpki_cull_plane_max));
    const uint32_t cut =
        fpki_negative_lanes(fpki_clip_planes_min(clip, 0, sections, node, fpki_cull_plane_min));
    return (fpki_classification){lanes & ~gone & ~classes.inside, lanes & ~cut & ~classes.touching};
}

/* What reaches furthest in, or out, comes first. A lasso gives no heights to steer by, so there a
 * sure lane goes before any other. */
static uint32_t rank_boxes(fpki_guide *guide, const fpki_bvh_node *node, uint32_t lanes,
                           float *keys) {
    const hunt *search = (hunt *)guide;
    const fpki_clip_planes *clip = &search->volume->clip;
    f32x8_store(keys, search->outside ? fpki_clip_planes_min(clip, clip->section_count, clip->count,
                                                             node, fpki_cull_plane_min)
                                      : f32x8_negate(fpki_clip_planes_min(
                                            clip, 0, clip->count, node, fpki_cull_plane_max)));
    const fpki_classification classes = sift_for_witness(search, node, lanes);
    if (search->volume->lasso != NULL && classes.inside != 0) {
        keys[fpki_lowest_bit(classes.inside)] = -FLT_MAX;
    }
    return classes.touching;
}

/* Whether there may be a witness on the swollen polygon; with no swell, whether there is
 * one on it. The polygon is used up. */
static bool may_hold_witness(const hunt *search, fpki_polygon *polygon,
                             const fpki_tessellation_error *tessellation_error) {
    const fpki_region_volume *volume = search->volume;
    const fpki_clip_planes *clip = &volume->clip;
    const uint32_t clipping = search->outside ? clip->section_count : clip->count;
    if (!fpki_polygon_clip(polygon, clip->planes, clipping, tessellation_error)) {
        return false;
    }
    for (uint32_t i = clipping; i < clip->count; i++) {
        if (fpki_polygon_plane_range(polygon, clip->planes[i], tessellation_error).low < 0) {
            return true;
        }
    }
    const fpki_overlap overlap =
        volume->lasso != NULL ? fpki_volume_lasso_overlap(volume, polygon, tessellation_error)
                              : FPKI_INSIDE;
    return overlap != (search->outside ? FPKI_INSIDE : FPKI_OUTSIDE);
}

static void try_piece(fpki_guide *guide, const fpki_primitive *primitive) {
    fpki_polygon polygon;
    fpki_polygon_set(&polygon, primitive);
    if (may_hold_witness((hunt *)guide, &polygon, NULL)) {
        ((hunt *)guide)->vertex = primitive->corners[0];
        guide->limit = -INFINITY;
    }
}

static float try_patch(fpki_guide *guide, const fpki_capsule_patch *patch) {
    fpki_polygon polygon;
    fpki_polygon_set(&polygon, &patch->primitive);
    const fpki_tessellation_error *tessellation_error =
        patch->tessellation_error.share > 0 ? &patch->tessellation_error : NULL;
    if (!fpki_polygon_clip(&polygon, &patch->facing, 1, tessellation_error) ||
        !may_hold_witness((hunt *)guide, &polygon, tessellation_error)) {
        return INFINITY;
    }
    const fpki_primitive corner = {.corners = {patch->primitive.corners[0]}, .count = 1};
    if (tessellation_error == NULL) {
        guide->limit = -INFINITY;
    } else if (plane3d_eval(patch->facing, corner.corners[0]) > 0) {
        try_piece(guide, &corner);
    }
    return 0;
}

void fpki_vertex_cache_init(fpki_vertex_cache *cache) {
    for (size_t i = 0; i < FPKI_VERTEX_CACHE_MESHES; i++) {
        cache->lists[i].mesh = NULL;
    }
}

static bool has_known_witness(const hunt *search, const fpki_cached_vertices *list) {
    uint32_t sure = 0;
    for (uint32_t i = 0;
         i < FPKI_VERTEX_CACHE_NODES && i * FPKI_BVH_WIDTH < list->count && sure == 0; i++) {
        sure = sift_for_witness(search, &list->points[i], 0xFF).inside;
    }
    return sure != 0;
}

static void remember(fpki_cached_vertices *list, const fpk_mesh *mesh, vec3d vertex) {
    const f32x4 point = f32x4_set((float)vertex.x, (float)vertex.y, (float)vertex.z, 0);
    const fpki_aabb bounds = fpki_aabb_pad(fpki_aabb_make(point, point));
    const uint32_t first = list->mesh == mesh ? list->count : 0;
    const uint32_t end = list->mesh == mesh ? first + 1 : FPKI_BVH_WIDTH * FPKI_VERTEX_CACHE_NODES;
    for (uint32_t i = first; i < end; i++) {
        fpki_set_child_aabb(&list->points[i / FPKI_BVH_WIDTH % FPKI_VERTEX_CACHE_NODES],
                            i % FPKI_BVH_WIDTH, bounds);
    }
    list->mesh = mesh;
    list->count = first + 1;
}

static bool has_witness(const fpki_instance *instance, const fpki_region_volume *volume,
                        bool outside, fpki_vertex_cache *cache) {
    hunt search = {.guide = {.rank_boxes = rank_boxes,
                             .rank_patch = try_patch,
                             .visit_piece = try_piece,
                             .clip = outside ? NULL : &volume->clip,
                             .limit = INFINITY},
                   .volume = volume,
                   .outside = outside};
    /* A vertex alone cannot say whether its face is culled. */
    const fpk_mesh *mesh = instance->culled ? NULL : instance->object->mesh;
    fpki_cached_vertices *list = &cache->lists[fpki_vertex_cache_index(mesh)];
    if (mesh != NULL && list->mesh == mesh && has_known_witness(&search, list)) {
        return true;
    }
    fpki_descend_body(&search.guide, instance);
    const bool found = search.guide.limit < 0;
    if (found && mesh != NULL) {
        remember(list, mesh, search.vertex);
    }
    return found;
}

/* But for a mesh, heights are exact: each cut that is left has some of the body on either side. */
static bool is_settled_by_heights(const fpki_instance *instance, const fpki_region_volume *volume) {
    return instance->object->mesh == NULL && !instance->culled && volume->lasso == NULL &&
           volume->clip.count <= 1;
}

bool fpki_instance_touches(const fpki_instance *instance, const fpki_region_volume *volume,
                           fpki_vertex_cache *cache) {
    return is_settled_by_heights(instance, volume) || has_witness(instance, volume, false, cache);
}

bool fpki_instance_is_enclosed(const fpki_instance *instance, const fpki_region_volume *volume,
                               fpki_vertex_cache *cache) {
    if (is_settled_by_heights(instance, volume)) {
        return volume->clip.count == volume->clip.section_count;
    }
    return !has_witness(instance, volume, true, cache) &&
           has_witness(instance, volume, false, cache);
}
