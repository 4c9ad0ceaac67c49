#include "select/visible_surfaces.h"

#include "select/visible_pick.h"
#include "select/visible_raster.h"

/* A ray into one mesh costs about as much as drawing this many of its triangles. */
enum { TRIANGLES_PER_RAY = 25 };

/* Counts the undecided pixels, and may stop once there are `enough`. */
static uint32_t count_pixels(fpki_depth_tile *tile, const fpki_footprint *footprint,
                             double enough) {
    uint32_t count = 0;
    fpki_tile_pixel cell = fpki_first_cell(footprint);
    do {
        count += fpki_count_bits(fpki_undecided_pixels(tile, footprint, cell));
    } while (count <= enough && fpki_next_cell(footprint, &cell));
    return count;
}

FPKI_INLINE bool is_moderate(double size) {
    return size > 0x1p-30 && size < 0x1p30;
}

/* Returns whether the rasterisers' error bounds hold: no float overflows or underflows, and the
 * transform's inverse, through which rays see the shape, loses under 2^14 roundings. */
static bool is_well_conditioned(const fpki_tile_surface *surface) {
    const vec3d *axes = surface->instance.transform.axes;
    const vec3d sizes = {vec3d_max_norm(axes[0]), vec3d_max_norm(axes[1]), vec3d_max_norm(axes[2])};
    const double volume = fabs(vec3d_dot(vec3d_cross(axes[0], axes[1]), axes[2]));
    const plane3d *planes = surface->projection.screen.planes;
    return volume > 0x1p-10 * sizes.x * sizes.y * sizes.z &&
           fpki_min(fpki_min(sizes.x, sizes.y), sizes.z) > 0x1p-20 * vec3d_max_norm(sizes) &&
           is_moderate(vec3d_max_norm(sizes)) &&
           is_moderate(surface->instance.local_bounds.max_abs_coord) &&
           is_moderate(vec3d_max_norm(planes[FPKI_SCREEN_X].normal)) &&
           is_moderate(vec3d_max_norm(planes[FPKI_SCREEN_Y].normal)) &&
           surface->bounds.footprint.depth < 0x1p60F;
}

/* Returns false if the rasterisers cannot draw the surface. Its planes take much stack, so it is
 * not inlined into a caller of batches. */
static FPKI_NOINLINE bool rasterize(fpki_depth_tile *tile, fpki_tile_surface *surface,
                                    bool *may_show) {
    const fpki_instance *instance = &surface->instance;
    fpki_clip_planes clip;
    if (!is_well_conditioned(surface) ||
        !fpki_clip_planes_to_local(&tile->view->inner_planes, instance, &clip)) {
        return false;
    }
    *may_show = true;
    if (!fpki_object_is_round(instance->object)) {
        *may_show = fpki_draw_faces(tile, surface, &clip);
    } else if (clip.count == 0) {
        fpki_draw_round(tile, surface);
    } else {
        return false;
    }
    return true;
}

/* Returns whether the surface must be listed. One that cannot be drawn has its pixels picked now.
 */
static bool draw_or_pick(fpki_depth_tile *tile, fpki_tile_surface *surface, double share) {
    const fpk_query *query = tile->view->context->query;
    const fpki_instance *instance = &surface->instance;
    const fpki_footprint *footprint = &surface->bounds.footprint;
    const fpk_mesh *mesh = instance->object->mesh;
    const double affordable_rays =
        2 + (mesh != NULL ? share * mesh->storage.count / TRIANGLES_PER_RAY : 0);
    const uint32_t pixels = count_pixels(tile, footprint, affordable_rays);
    if (pixels == 0 || fpki_query_ignores(query, fpki_handle_of(instance->scene, instance->slot))) {
        return false;
    }
    const bool is_opaque = !fpki_query_asks_about_layer(query, instance->object->layer);
    if (is_opaque && pixels <= affordable_rays) {
        return fpki_draw_by_rays(tile, &surface->bounds);
    }
    bool may_show = false;
    if (is_opaque && rasterize(tile, surface, &may_show)) {
        return may_show;
    }
    fpki_tile_pick_cells(tile, footprint);
    return false;
}

void fpki_draw_surface(fpki_depth_tile *tile, uint32_t slot) {
    const fpki_select_context *context = tile->view->context;
    fpki_tile_surface surface;
    if (!fpki_instance_make(context->scene, context->query, slot, &surface.instance)) {
        return;
    }
    fpki_depth_projection_make(tile->view, &surface.instance.transform, fpki_tile_middle(tile),
                               &surface.projection);
    const double share =
        fpki_tile_bound_surface(tile, &surface.instance, &surface.projection, &surface.bounds);
    if (!fpki_footprint_is_empty(&surface.bounds.footprint) &&
        draw_or_pick(tile, &surface, share)) {
        fpki_tile_list_add_surface(&tile->list, &surface.bounds);
    }
}

/* Picks those of the footprint's undecided pixels whose depths are under `farthest`, or at most
 * `per_cell` of them in each cell. Returns whether the object is then selected. */
static bool try_pixels(fpki_depth_tile *tile, uint32_t slot, const fpki_footprint *footprint,
                       float farthest, uint32_t per_cell) {
    fpki_tile_pixel cell = fpki_first_cell(footprint);
    do {
        uint64_t pixels = fpki_undecided_pixels(tile, footprint, cell);
        if (pixels != 0 && farthest < INFINITY) {
            pixels &= ~fpki_block_open_at(tile, fpki_cell_pixel(cell, 0), farthest);
        }
        for (uint32_t left = per_cell; pixels != 0 && left > 0; pixels &= pixels - 1) {
            const fpki_tile_pixel pixel = fpki_cell_pixel(cell, fpki_lowest_bit(pixels));
            if (fpki_region_contains(tile->region, fpki_tile_pixel_center(tile, pixel))) {
                fpki_pick_pixel(tile, pixel);
                left--;
                if (fpki_bitset_has(tile->selected, slot)) {
                    return true;
                }
            }
        }
    } while (fpki_next_cell(footprint, &cell));
    return false;
}

/* A pixel whose depth lies within the surface's own is most often the surface's. Failing that, the
 * middle of a footprint is more often covered than its corners. */
void fpki_select_surface(fpki_depth_tile *tile, const fpki_tile_object *surface) {
    const fpki_footprint *footprint = &surface->footprint;
    fpki_footprint middle = *footprint;
    for (size_t axis = 0; axis < 2; axis++) {
        const int32_t quarter = (footprint->max[axis] - footprint->min[axis] + 1) / 4;
        middle.min[axis] += quarter;
        middle.max[axis] -= quarter;
    }
    (void)(try_pixels(tile, surface->slot, footprint, surface->farthest, 1) ||
           try_pixels(tile, surface->slot, &middle, INFINITY, 2) ||
           try_pixels(tile, surface->slot, footprint, INFINITY, UINT32_MAX));
}
