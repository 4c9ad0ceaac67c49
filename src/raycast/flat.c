/* The public flat queries, which check their arguments and call the per-ISA scan. */
#include "raycast/kernels.h"

/* A row count of 0 stands for a NULL struct of arrays. */
static fpk_status check(const fpki_flat_query *flat) {
    if (flat->ray == NULL || flat->row_count == 0) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    for (size_t row = 0; row < flat->row_count && flat->count > 0; row++) {
        if (flat->rows[row] == NULL) {
            return FPK_ERROR_INVALID_ARGUMENT;
        }
    }
    return fpki_ray_is_valid(flat->ray) ? FPK_OK : FPK_ERROR_INVALID_RAY;
}

static fpk_status find_distances(fpki_flat_query flat, const fpk_ray *ray, float *t) {
    if (flat.count > FPK_MAX_BATCH) {
        return FPK_ERROR_TOO_LARGE;
    }
    if (t == NULL && flat.count > 0) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    flat.ray = ray;
    flat.distances = t;
    const fpk_status status = check(&flat);
    if (status == FPK_OK) {
        fpki_ray_kernels_in_use()->scan_flat(&flat);
        return FPK_OK;
    }
    const float miss = INFINITY;
    for (size_t i = 0; i < flat.count; i++) {
        memcpy(t + i, &miss, sizeof miss);
    }
    return status;
}

static fpk_status find_nearest(fpki_flat_query flat, const fpk_ray *ray, fpk_nearest *nearest) {
    if (nearest == NULL) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    memset(nearest, 0, sizeof *nearest);
    flat.ray = ray;
    flat.nearest = nearest;
    const fpk_status status = flat.count > FPK_MAX_BATCH ? FPK_ERROR_TOO_LARGE : check(&flat);
    if (status == FPK_OK) {
        fpki_ray_kernels_in_use()->scan_flat(&flat);
    }
    return status;
}

static void append_rows(fpki_flat_query *flat, const float *const *rows, size_t count) {
    memcpy(flat->rows + flat->row_count, rows, count * sizeof *rows);
    flat->row_count += count;
}

static fpki_flat_query flat_boxes(const fpk_box_arrays *boxes) {
    fpki_flat_query flat = {.shape = FPKI_FLAT_BOXES};
    if (boxes != NULL) {
        flat.count = boxes->count;
        append_rows(&flat, boxes->min, 3);
        append_rows(&flat, boxes->max, 3);
    }
    return flat;
}

static fpki_flat_query flat_spheres(const fpk_sphere_arrays *spheres) {
    fpki_flat_query flat = {.shape = FPKI_FLAT_SPHERES};
    if (spheres != NULL) {
        flat.count = spheres->count;
        append_rows(&flat, spheres->center, 3);
        append_rows(&flat, &spheres->radius, 1);
    }
    return flat;
}

static fpki_flat_query flat_triangles(const fpk_triangle_arrays *triangles) {
    fpki_flat_query flat = {.shape = FPKI_FLAT_TRIANGLES};
    if (triangles != NULL) {
        flat.count = triangles->count;
        append_rows(&flat, triangles->v0, 3);
        append_rows(&flat, triangles->v1, 3);
        append_rows(&flat, triangles->v2, 3);
    }
    return flat;
}

fpk_status fpk_ray_boxes(const fpk_ray *ray, const fpk_box_arrays *boxes, float *t) {
    return find_distances(flat_boxes(boxes), ray, t);
}

fpk_status fpk_ray_spheres(const fpk_ray *ray, const fpk_sphere_arrays *spheres, float *t) {
    return find_distances(flat_spheres(spheres), ray, t);
}

fpk_status fpk_ray_triangles(const fpk_ray *ray, const fpk_triangle_arrays *triangles, float *t) {
    return find_distances(flat_triangles(triangles), ray, t);
}

fpk_status fpk_ray_boxes_nearest(const fpk_ray *ray, const fpk_box_arrays *boxes,
                                 fpk_nearest *nearest) {
    return find_nearest(flat_boxes(boxes), ray, nearest);
}

fpk_status fpk_ray_spheres_nearest(const fpk_ray *ray, const fpk_sphere_arrays *spheres,
                                   fpk_nearest *nearest) {
    return find_nearest(flat_spheres(spheres), ray, nearest);
}

fpk_status fpk_ray_triangles_nearest(const fpk_ray *ray, const fpk_triangle_arrays *triangles,
                                     fpk_nearest *nearest) {
    return find_nearest(flat_triangles(triangles), ray, nearest);
}
