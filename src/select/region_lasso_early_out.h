/* Tests an object's bounding sphere and some of its points against a lasso's grid, in floats. The
 * lanes of each f32x4 are the grid's x and y, both times w, and then w. */
#ifndef FPK_SELECT_REGION_LASSO_EARLY_OUT_H
#define FPK_SELECT_REGION_LASSO_EARLY_OUT_H

#include "scene/object_bounds.h"
#include "select/region_volume.h"

/* The projection from offsets from the volume's origin to the grid, in cells from its middle. */
typedef struct fpki_grid_projection {
    const fpki_lasso_grid *grid;
    f32x4 columns[4];
    f32x4 error_slopes, error_offsets; /* as in fpki_lasso_culling */
} fpki_grid_projection;

FPKI_INLINE void fpki_grid_projection_make(const fpki_region_volume *volume,
                                           fpki_grid_projection *projection) {
    const fpki_lasso_grid *grid = &volume->lasso->grid;
    const vec2d center = fpki_grid_position(grid, volume->screen.center);
    const plane3d *screen = volume->screen.planes;
    const plane3d w = screen[FPKI_SCREEN_W];
    const plane3d planes[FPKI_SCREEN_PLANES] = {
        plane3d_add_scaled(plane3d_scale(screen[FPKI_SCREEN_X], grid->scale.x), w,
                           center.x - 0.5 * grid->side),
        plane3d_add_scaled(plane3d_scale(screen[FPKI_SCREEN_Y], grid->scale.y), w,
                           center.y - 0.5 * grid->side),
        w};
    const double scale = fpki_screen_planes_scale(planes);
    f32x4 *columns = projection->columns;
    for (size_t i = 0; i < FPKI_SCREEN_PLANES; i++) {
        const plane3d plane =
            fpki_plane_from_origin(plane3d_scale(planes[i], scale), volume->origin);
        columns[i] = f32x4_set((float)plane.normal.x, (float)plane.normal.y, (float)plane.normal.z,
                               (float)plane.offset);
    }
    columns[3] = columns[FPKI_SCREEN_W];
    f32x4_transpose(columns);
    const f32x4 sizes =
        f32x4_add(f32x4_add(f32x4_abs(columns[0]), f32x4_abs(columns[1])), f32x4_abs(columns[2]));
    const f32x4 floor = f32x4_splat(0x1p-100F);
    projection->grid = grid;
    projection->error_slopes = f32x4_add(f32x4_mul(sizes, f32x4_splat(0x1p-18F)), floor);
    projection->error_offsets =
        f32x4_add(f32x4_mul(f32x4_abs(columns[3]), f32x4_splat(0x1p-18F)), floor);
}

/* The projection from an object's local space, with a bound on the errors of its values there. */
typedef struct fpki_grid_object {
    f32x4 columns[4];
    f32x4 errors;
} fpki_grid_object;

/* The transform gives offsets from the volume's origin, and `size` bounds their terms. */
FPKI_INLINE void fpki_grid_object_make(const fpki_grid_projection *projection,
                                       const fpki_affine_f32 *transform, float size,
                                       fpki_grid_object *object) {
    for (size_t i = 0; i < 4; i++) {
        object->columns[i] = fpki_apply_axes(projection->columns, transform->columns[i]);
    }
    object->columns[3] = f32x4_add(object->columns[3], projection->columns[3]);
    object->errors = f32x4_add(f32x4_mul(projection->error_slopes, f32x4_splat(size)),
                               projection->error_offsets);
}

/* Writes the least x and y of a bounding sphere, and then the greatest, in cells. Returns false if
 * they are not finite. The method is that of fpki_aabb_images_make. */
FPKI_INLINE bool fpki_grid_sphere_sides(const fpki_lasso_grid *grid, const fpki_grid_object *object,
                                        const fpki_box_sphere *bounds, f32x4 *sides) {
    const f32x4 *columns = object->columns;
    const f32x4 center = f32x4_add(fpki_apply_axes(columns, f32x4_load(bounds)), columns[3]);
    const f32x4 middle =
        f32x4_join_xy(f32x4_div(center, F32X4_BROADCAST(center, 2)), f32x4_splat(0));
    /* The constant keeps squares that underflow from shrinking the result. */
    f32x4 squares = f32x4_splat(0x1p-120F);
    for (size_t i = 0; i < 3; i++) {
        const f32x4 slope =
            f32x4_sub(columns[i], f32x4_mul(middle, F32X4_BROADCAST(columns[i], 2)));
        squares = f32x4_add(squares, f32x4_mul(slope, slope));
    }
    const f32x4 half_side = f32x4_join_xy(f32x4_splat(0.5F * (float)grid->side), f32x4_splat(0));
    const f32x4 errors =
        f32x4_add(object->errors, f32x4_mul(f32x4_add(f32x4_abs(middle), half_side),
                                            F32X4_BROADCAST(object->errors, 2)));
    const f32x4 radii =
        f32x4_add(f32x4_mul(f32x4_sqrt(squares), f32x4_splat(bounds->radius)), errors);
    const f32x4 least_w = F32X4_BROADCAST(f32x4_sub(center, radii), 2);
    const f32x4 position = f32x4_add(middle, half_side);
    *sides = f32x4_add(f32x4_join_xy(position, position),
                       f32x4_div(f32x4_join_xy(f32x4_negate(radii), radii), least_w));
    return f32x4_x(least_w) > 0 && f32x4_is_finite(*sides);
}

FPKI_INLINE fpki_window fpki_grid_sides_window(const fpki_lasso_grid *grid, f32x4 sides) {
    float cells[4];
    f32x4_store(cells, sides);
    return (fpki_window){fpki_grid_pixel(grid, (vec2d){cells[0], cells[1]}),
                         fpki_grid_pixel(grid, (vec2d){cells[2], cells[3]})};
}

/* Returns a bit for the state of each cell that holds one of eight local points, or 0 if floats
 * cannot place them all within the grid's margin. */
FPKI_INLINE uint32_t fpki_grid_states_at(const fpki_lasso_grid *grid,
                                         const fpki_grid_object *object, vec3x8 points) {
    float columns[4][4];
    memcpy(columns, object->columns, sizeof columns);
    f32x8 values[FPKI_SCREEN_PLANES];
    for (size_t i = 0; i < FPKI_SCREEN_PLANES; i++) {
        const vec3x8 normal = vec3x8_splat((fpk_vec3){columns[0][i], columns[1][i], columns[2][i]});
        values[i] = f32x8_add(vec3x8_dot(normal, points), f32x8_splat(columns[3][i]));
    }
    const f32x8 side = f32x8_splat((float)grid->side);
    for (size_t axis = 0; axis < 2; axis++) {
        const f32x8 position =
            f32x8_madd(side, f32x8_splat(0.5F), f32x8_div(values[axis], values[FPKI_SCREEN_W]));
        values[axis] = f32x8_truncate(
            f32x8_min(f32x8_max(position, f32x8_splat(0)), f32x8_sub(side, f32x8_splat(1))));
    }
    int32_t cells[FPKI_LANES];
    f32x8_store_integers(cells, f32x8_madd(values[FPKI_SCREEN_Y], side, values[FPKI_SCREEN_X]));
    uint32_t states = 0;
    for (size_t lane = 0; lane < FPKI_LANES; lane++) {
        states |= 1U << grid->states[cells[lane]];
    }
    const f32x4 errors = object->errors;
    const float error =
        f32x4_sum3(errors) + (float)grid->side * f32x4_x(F32X4_BROADCAST(errors, 2));
    return f32x8_lt(f32x8_splat(error * (float)(2 / FPKI_GRID_MARGIN)), values[FPKI_SCREEN_W]) ==
                   0xFF
               ? states
               : 0;
}

#endif
