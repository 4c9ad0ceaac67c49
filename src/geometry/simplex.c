/* The weights are signed lengths, areas and volumes (Montanari, Petrinic and Barbieri 2017). Where
 * some are not positive, the nearest point is on a side opposite one of those corners. */
#include "geometry/simplex.h"

/* An area or a volume below this part of its sides' product is lost in their rounding. */
#define DEGENERATE 0x1p-46

static fpki_simplex_point at_corner(const vec3d *corners, uint32_t i) {
    fpki_simplex_point nearest = {corners[i], {0, 0, 0, 0}};
    nearest.weights[i] = 1;
    return nearest;
}

static void keep_nearer(fpki_simplex_point *best, const fpki_simplex_point *other) {
    if (vec3d_dot(other->point, other->point) < vec3d_dot(best->point, best->point)) {
        *best = *other;
    }
}

static fpki_simplex_point on_segment(const vec3d *corners, uint32_t i, uint32_t j) {
    const vec3d side = vec3d_sub(corners[j], corners[i]);
    const double past_i = -vec3d_dot(corners[i], side);
    const double before_j = vec3d_dot(corners[j], side);
    if (!(past_i > 0 && before_j > 0)) {
        return at_corner(corners, past_i > 0 ? j : i);
    }
    const double scale = 1 / (past_i + before_j);
    fpki_simplex_point nearest = {
        vec3d_scale(vec3d_cross(side, vec3d_cross(corners[i], side)), scale), {0, 0, 0, 0}};
    nearest.weights[i] = before_j * scale;
    nearest.weights[j] = past_i * scale;
    return nearest;
}

static fpki_simplex_point on_triangle(const vec3d *corners, uint32_t i, uint32_t j, uint32_t k) {
    const vec3d a = corners[i];
    const vec3d ab = vec3d_sub(corners[j], a);
    const vec3d ac = vec3d_sub(corners[k], a);
    const vec3d normal = vec3d_cross(ab, ac);
    const double total = vec3d_dot(normal, normal);
    const double at_j = vec3d_dot(vec3d_cross(ac, a), normal);
    const double at_k = vec3d_dot(vec3d_cross(a, ab), normal);
    const double areas[3] = {total - at_j - at_k, at_j, at_k};
    const bool is_flat = total <= DEGENERATE * DEGENERATE * vec3d_dot(ab, ab) * vec3d_dot(ac, ac);
    const uint32_t order[5] = {i, j, k, i, j};
    fpki_simplex_point nearest = {{INFINITY, 0, 0}, {0, 0, 0, 0}};
    if (!is_flat && areas[0] > 0 && areas[1] > 0 && areas[2] > 0) {
        nearest.point = vec3d_scale(normal, vec3d_dot(a, normal) / total);
        for (size_t corner = 0; corner < 3; corner++) {
            nearest.weights[order[corner]] = areas[corner] / total;
        }
        return nearest;
    }
    for (size_t corner = 0; corner < 3; corner++) {
        if (is_flat || !(areas[corner] > 0)) {
            const fpki_simplex_point other =
                on_segment(corners, order[corner + 1], order[corner + 2]);
            keep_nearer(&nearest, &other);
        }
    }
    return nearest;
}

static fpki_simplex_point on_tetrahedron(const vec3d *corners) {
    const vec3d a = corners[0];
    const vec3d ab = vec3d_sub(corners[1], a);
    const vec3d ac = vec3d_sub(corners[2], a);
    const vec3d ad = vec3d_sub(corners[3], a);
    const double total = vec3d_dot(ab, vec3d_cross(ac, ad));
    const bool is_flat =
        fabs(total) <= DEGENERATE * vec3d_sum_norm(ab) * vec3d_sum_norm(ac) * vec3d_sum_norm(ad);
    const double scale = is_flat ? 0 : -1 / total;
    const double at_b = vec3d_dot(a, vec3d_cross(ac, ad)) * scale;
    const double at_c = vec3d_dot(a, vec3d_cross(ad, ab)) * scale;
    const double at_d = vec3d_dot(a, vec3d_cross(ab, ac)) * scale;
    const fpki_simplex_point inside = {{0, 0, 0}, {1 - at_b - at_c - at_d, at_b, at_c, at_d}};
    fpki_simplex_point nearest = {{INFINITY, 0, 0}, {0, 0, 0, 0}};
    bool is_inside = true;
    for (uint32_t corner = 0; corner < 4; corner++) {
        if (is_flat || !(inside.weights[corner] > 0)) {
            const fpki_simplex_point other =
                on_triangle(corners, (corner + 1) % 4, (corner + 2) % 4, (corner + 3) % 4);
            keep_nearer(&nearest, &other);
            is_inside = false;
        }
    }
    return is_inside ? inside : nearest;
}

fpki_simplex_point fpki_nearest_on_simplex(const vec3d *corners, uint32_t count) {
    switch (count) {
    case 1:
        return at_corner(corners, 0);
    case 2:
        return on_segment(corners, 0, 1);
    case 3:
        return on_triangle(corners, 0, 1, 2);
    default:
        return on_tetrahedron(corners);
    }
}
