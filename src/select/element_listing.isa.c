#include "select/element_listing.h"

#include "bvh/traverse.h"
#include "core/memory.h"
#include "mesh/traverse.h"
#include "select/region_volume.h"

enum { FIRST_CAPACITY = 512 };

typedef struct leaf_listing {
    fpki_element_query *query;
    fpki_region_volume volume; /* in local space */
    bool has_volume;           /* if not, the mesh at most comes within reach of the region */
    bool needs_places;
    bool is_out_of_memory;
    fpki_projection screen; /* centred on the corner of the region's window */
    f32x8 drawn_min[2], drawn_max[2];
} leaf_listing;

static fpki_classification classify(const leaf_listing *listing, const fpki_bvh_node *node,
                                    uint32_t lanes) {
    const fpki_region_volume *volume = &listing->volume;
    fpki_classification classes = {0, 0};
    if (listing->has_volume) {
        fpki_plane_subset planes = fpki_plane_subset_from(&volume->clip, 0);
        classes = fpki_classify_aabbs(&volume->clip, &planes, node, lanes);
    }
    if (classes.touching != 0 && volume->lasso != NULL) {
        f32x8 depths;
        classes = fpki_classify_by_lasso(volume->lasso, &volume->culling, node, classes, &depths);
    }
    if (listing->query->reach > 0) {
        const fpki_clip_planes *frustum = &listing->query->frustum;
        classes.touching = lanes & ~f32x8_negative_lanes(fpki_clip_planes_min(
                                       frustum, 0, frustum->count, node, fpki_cull_plane_max));
    }
    return classes;
}

/* Finds the middles of the children's windows, and adds those of `lanes` to the drawn window. */
static void find_places(leaf_listing *listing, const fpki_bvh_node *node, uint32_t lanes,
                        int32_t places[2][FPKI_BVH_WIDTH]) {
    static const uint32_t lane_bits[FPKI_BVH_WIDTH] = {1, 2, 4, 8, 16, 32, 64, 128};
    const f32x8 unwanted = f32x8_nan_unless(lane_bits, lanes);
    const fpki_aabb_windows windows = fpki_aabb_windows_make(&listing->screen, node);
    const fpki_window *region = &listing->query->region->window;
    const vec2d size = vec2d_sub(region->max, region->min);
    for (size_t axis = 0; axis < 2; axis++) {
        const f32x8 side = f32x8_splat((float)(axis == 0 ? size.x : size.y));
        const f32x8 low = f32x8_min(f32x8_max(windows.min[axis], f32x8_splat(0)), side);
        const f32x8 high = f32x8_max(f32x8_min(windows.max[axis], side), f32x8_splat(0));
        listing->drawn_min[axis] = f32x8_min(f32x8_or(low, unwanted), listing->drawn_min[axis]);
        listing->drawn_max[axis] = f32x8_max(f32x8_or(high, unwanted), listing->drawn_max[axis]);
        f32x8_store_integers(
            places[axis],
            f32x8_min(f32x8_mul(f32x8_add(low, high), f32x8_splat(0.5F)), f32x8_splat(UINT16_MAX)));
    }
}

static bool make_room(fpki_element_query *query) {
    const size_t needed = (size_t)query->leaf_count + FPKI_BVH_WIDTH;
    if (needed <= query->leaf_capacity) {
        return true;
    }
    fpki_listed_leaf *leaves =
        fpki_grow(&query->context->scene->allocator, query->leaves, &query->leaf_capacity,
                  query->leaf_count, 4 * needed + FIRST_CAPACITY, sizeof *leaves);
    query->leaves = leaves != NULL ? leaves : query->leaves;
    return leaves != NULL;
}

/* Only the node test knows whether a leaf is wholly inside, so it lists the leaves itself, and
 * returns the inner nodes alone. */
static uint32_t test_node(void *data, const fpki_bvh_node *node, uint32_t lanes, float limit,
                          float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    (void)keys;
    leaf_listing *listing = data;
    fpki_element_query *query = listing->query;
    if (listing->is_out_of_memory || !make_room(query)) {
        listing->is_out_of_memory = true;
        return 0;
    }
    const fpki_classification classes = classify(listing, node, lanes);
    const uint32_t leaf_lanes = classes.touching & f32x8_signs(f32x8_load(node->children));
    int32_t places[2][FPKI_BVH_WIDTH] = {0};
    if (leaf_lanes != 0 && listing->needs_places) {
        find_places(listing, node, leaf_lanes, places);
    }
    fpki_listed_leaf *next = query->leaves + query->leaf_count;
    for (uint32_t lane = 0; lane < FPKI_BVH_WIDTH; lane++) {
        *next = (fpki_listed_leaf){FPKI_WHOLE_LEAF * (classes.inside >> lane & 1),
                                   node->children[lane],
                                   {(uint16_t)places[0][lane], (uint16_t)places[1][lane]}};
        next += leaf_lanes >> lane & 1;
    }
    query->leaf_count = (uint32_t)(next - query->leaves);
    return classes.touching & ~leaf_lanes;
}

/* The world's volume takes much stack, so this is not inlined. */
static FPKI_NOINLINE bool make_local_volume(const fpki_element_query *query,
                                            fpki_region_volume *local) {
    fpki_region_volume world;
    fpki_volume_make(query->context, fpki_object_bvh_kind(query->instance.object), query->region,
                     &world);
    const fpki_window everywhere = fpki_infinite_window();
    return fpki_volume_to_local(&world, &query->instance, &everywhere, local);
}

/* A pixel is added for the rounding of the windows, and of the rays that will be cast in them. */
static fpki_window drawn_window(const leaf_listing *listing) {
    float sides[4];
    f32x4_store(sides, f32x8_reduce_max4(f32x8_negate(listing->drawn_min[0]),
                                         f32x8_negate(listing->drawn_min[1]), listing->drawn_max[0],
                                         listing->drawn_max[1]));
    const fpki_window region = listing->query->region->window;
    const fpki_window drawn = {{region.min.x - sides[0], region.min.y - sides[1]},
                               {region.min.x + sides[2], region.min.y + sides[3]}};
    return fpki_window_intersect(fpki_window_grow(drawn, 1), region);
}

static bool list_leaves(fpki_element_query *query) {
    leaf_listing listing;
    listing.query = query;
    listing.has_volume = make_local_volume(query, &listing.volume);
    listing.needs_places = query->mode == FPK_SELECT_VISIBLE && !query->context->query->x_ray;
    listing.is_out_of_memory = false;
    listing.screen = query->screen;
    fpki_projection_move_center(&listing.screen,
                                vec2d_sub(query->region->window.min, query->screen.center));
    fpki_projection_set_cull_planes(&listing.screen);
    listing.drawn_min[0] = listing.drawn_min[1] = f32x8_splat(FLT_MAX);
    listing.drawn_max[0] = listing.drawn_max[1] = f32x8_splat(0);

    fpki_bvh_iterator it;
    fpki_bvh_iterator_init(&it, &query->elements.mesh->storage.bvh, query->elements.mesh, 0);
    fpki_node_ref unused = 0;
    (void)fpki_bvh_next_leaf(&it, FPKI_UNORDERED, INFINITY, test_node, &listing,
                             fpki_prefetch_mesh_leaf, &unused);
    query->drawn = drawn_window(&listing);
    return !listing.is_out_of_memory;
}

const fpki_element_listing_kernels FPKI_PER_ISA(fpki_element_listing_kernels) = {list_leaves};
