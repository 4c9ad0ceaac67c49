/* The ray-triangle test in floating-point expansions: sums of non-overlapping doubles, which hold a
 * result with no rounding (Shewchuk 1997). */
#include "geometry/triangle_exact.h"

/* The longest sum is four determinants of six products of four terms each. Zeros are dropped, so
 * most sums are far shorter. */
enum { MAX_TERMS = 96 };

typedef struct expansion {
    double terms[MAX_TERMS]; /* in ascending magnitude */
    uint32_t count;
} expansion;

typedef struct pair {
    double rounded, error;
} pair;

static pair exact_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return (pair){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Splits a double into two halves of 26 bits, whose products are exact (Dekker 1971). */
static pair split_double(double a) {
    const double scaled = (0x1p27 + 1) * a;
    const double high = scaled - (scaled - a);
    return (pair){high, a - high};
}

static pair exact_product(double a, double b) {
    const double product = a * b;
    const pair x = split_double(a);
    const pair y = split_double(b);
    const double rest = product - x.rounded * y.rounded - x.error * y.rounded - x.rounded * y.error;
    return (pair){product, x.error * y.error - rest};
}

static void add(expansion *sum, double term) {
    if (term == 0) {
        return;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < sum->count; i++) {
        const pair step = exact_sum(term, sum->terms[i]);
        term = step.rounded;
        if (step.error != 0) {
            sum->terms[count++] = step.error;
        }
    }
    if (term != 0) {
        sum->terms[count++] = term;
    }
    sum->count = count;
}

/* Returns the sum to double precision, with the exact sign. */
static double estimate(const expansion *sum) {
    double total = 0;
    for (uint32_t i = sum->count; i-- > 0;) {
        total += sum->terms[i];
    }
    return total;
}

static void add_product(expansion *sum, double a, double b, double c) {
    const pair ab = exact_product(a, b);
    const pair high = exact_product(ab.rounded, c);
    add(sum, high.rounded);
    add(sum, high.error);
    if (ab.error != 0) {
        const pair low = exact_product(ab.error, c);
        add(sum, low.rounded);
        add(sum, low.error);
    }
}

/* Adds a . (b x c). */
static void add_determinant(expansion *sum, vec3d a, vec3d b, vec3d c) {
    add_product(sum, b.y, c.z, a.x);
    add_product(sum, b.z, c.y, -a.x);
    add_product(sum, b.z, c.x, a.y);
    add_product(sum, b.x, c.z, -a.y);
    add_product(sum, b.x, c.y, a.z);
    add_product(sum, b.y, c.x, -a.z);
}

/* Adds along . ((b - a) x (c - a)), multiplied out so that no difference is rounded. */
static void add_projected_area(expansion *sum, vec3d along, vec3d a, vec3d b, vec3d c) {
    add_determinant(sum, along, a, b);
    add_determinant(sum, along, b, c);
    add_determinant(sum, along, c, a);
}

/* Returns the unnormalised barycentric weight of the corner opposite the edge from a to b. It is
 * positive for a hit on a front face. */
static double corner_weight(const fpki_ray3d *ray, vec3d a, vec3d b) {
    expansion sum;
    sum.count = 0;
    add_projected_area(&sum, ray->direction, ray->origin, b, a);
    return estimate(&sum);
}

double fpki_orient3d(vec3d origin, vec3d a, vec3d b, vec3d c) {
    expansion sum;
    sum.count = 0;
    add_projected_area(&sum, origin, a, b, c);
    add_determinant(&sum, a, c, b);
    return estimate(&sum);
}

/* Products of floats are exact in double. */
double fpki_orient2d(double ax, double ay, double bx, double by, double cx, double cy) {
    const double products[] = {ax * by, -ay * bx, bx * cy, -by * cx, cx * ay, -cy * ax};
    expansion sum;
    sum.count = 0;
    for (size_t i = 0; i < sizeof products / sizeof products[0]; i++) {
        add(&sum, products[i]);
    }
    return estimate(&sum);
}

bool fpki_intersect_triangle_exactly(const fpki_ray3d *ray, const fpk_vec3 corners[3],
                                     fpki_intersection *intersection) {
    const vec3d a = vec3d_from(corners[0]);
    const vec3d b = vec3d_from(corners[1]);
    const vec3d c = vec3d_from(corners[2]);
    if (!isfinite(vec3d_sum_norm(a) + vec3d_sum_norm(b) + vec3d_sum_norm(c))) {
        return false;
    }
    const vec3d normal = {fpki_orient2d(a.y, a.z, b.y, b.z, c.y, c.z),
                          fpki_orient2d(a.z, a.x, b.z, b.x, c.z, c.x),
                          fpki_orient2d(a.x, a.y, b.x, b.y, c.x, c.y)};
    if (vec3d_sum_norm(normal) == 0) {
        return false;
    }
    const double u = corner_weight(ray, c, a);
    const double v = corner_weight(ray, a, b);
    const double w = corner_weight(ray, b, c);
    const bool front = u > 0 || v > 0 || w > 0;
    const bool back = u < 0 || v < 0 || w < 0;
    if (front == back) { /* outside an edge, or in the triangle's plane */
        return false;
    }
    const double det = u + v + w;
    const double t = fpki_orient3d(ray->origin, a, b, c) / det;
    const f32x4 tuv = f32x4_abs(f64x4_round(f64x4_from((vec3d){t, u / det, v / det})));
    *intersection = (fpki_intersection){normal, t, tuv, 0, front, false};
    return t >= 0;
}

/* Returns a number with the sign of corner_weight for the perturbed ray. The weight is linear in
 * the origin, with the gradient (b - a) x direction. */
static double perturbed_weight(const fpki_ray3d *ray, vec3d a, vec3d b) {
    static const vec3d axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double weight = corner_weight(ray, a, b);
    for (size_t axis = 0; axis < 3 && weight == 0; axis++) {
        expansion sum;
        sum.count = 0;
        add_determinant(&sum, axes[axis], b, ray->direction);
        add_determinant(&sum, axes[axis], ray->direction, a);
        weight = estimate(&sum);
    }
    return weight;
}

bool fpki_perturbed_ray_is_inside(const fpki_ray3d *ray, const fpk_vec3 corners[3], bool front) {
    for (size_t i = 0; i < 3; i++) {
        const double weight =
            perturbed_weight(ray, vec3d_from(corners[i]), vec3d_from(corners[(i + 1) % 3]));
        if (front ? weight <= 0 : weight >= 0) {
            return false;
        }
    }
    return true;
}
