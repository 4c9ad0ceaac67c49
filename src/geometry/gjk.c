#include "geometry/gjk.h"

#include "geometry/simplex.h"

/* Flat cores need about ten steps at most. A curved one gains a bit or two in each. */
enum { MAX_STEPS = 96 };

/* A gap below this part of the sets' extent, or that part of their coordinates, counts as none. */
#define EXTENT_TOLERANCE 0x1p-40
#define COORDINATE_TOLERANCE 0x1p-48

/* A simplex in the Minkowski difference a - b of two cores. */
typedef struct gjk_state {
    const fpki_convex_set *a, *b;
    double radius;    /* the sum of both sets' */
    double tolerance; /* grows with the corners that have been seen */
    uint32_t count;
    vec3d corners[4], on_b[4];
    double weights[4]; /* of its point that is nearest the origin */
} gjk_state;

static void start(gjk_state *gjk, const fpki_convex_set *a, const fpki_convex_set *b) {
    gjk->a = a;
    gjk->b = b;
    gjk->radius = a->radius + b->radius;
    gjk->count = 1;
    gjk->corners[0] = vec3d_sub(a->inner_point, b->inner_point);
    gjk->on_b[0] = b->inner_point;
    gjk->weights[0] = 1;
    gjk->tolerance = EXTENT_TOLERANCE * (gjk->radius + vec3d_max_norm(gjk->corners[0])) +
                     COORDINATE_TOLERANCE * vec3d_max_norm(b->inner_point);
}

/* Writes the corner with the least value along `axis` after the simplex's own, and returns it. */
FPKI_INLINE vec3d find_corner(gjk_state *gjk, vec3d axis) {
    const vec3d on_b = fpki_core_support(gjk->b, axis);
    const vec3d corner = vec3d_sub(fpki_core_support(gjk->a, vec3d_scale(axis, -1)), on_b);
    gjk->corners[gjk->count] = corner;
    gjk->on_b[gjk->count] = on_b;
    gjk->tolerance = fpki_max(gjk->tolerance, EXTENT_TOLERANCE * vec3d_max_norm(corner));
    return corner;
}

/* Adds that corner to the simplex, unless it is there already. */
FPKI_INLINE bool add_corner(gjk_state *gjk) {
    for (uint32_t i = 0; i < gjk->count; i++) {
        if (vec3d_equal(gjk->corners[i], gjk->corners[gjk->count])) {
            return false;
        }
    }
    gjk->count++;
    return true;
}

/* Returns the displaced simplex's point nearest the origin, and drops the corners that it does not
 * need. All four stay only if that point is the origin. */
static vec3d reduce(gjk_state *gjk, vec3d displacement) {
    vec3d displaced[4];
    for (uint32_t i = 0; i < gjk->count; i++) {
        displaced[i] = vec3d_add(gjk->corners[i], displacement);
    }
    const fpki_simplex_point nearest = fpki_nearest_on_simplex(displaced, gjk->count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < gjk->count; i++) {
        gjk->corners[kept] = gjk->corners[i];
        gjk->on_b[kept] = gjk->on_b[i];
        gjk->weights[kept] = nearest.weights[i];
        kept += nearest.weights[i] > 0;
    }
    gjk->count = kept;
    return nearest.point;
}

static vec3d nearest_on_core_b(const gjk_state *gjk) {
    vec3d point = gjk->on_b[0];
    for (uint32_t i = 1; i < gjk->count; i++) {
        point = vec3d_add_scaled(point, vec3d_sub(gjk->on_b[i], gjk->on_b[0]), gjk->weights[i]);
    }
    return point;
}

/* `gap` runs from b's core to a's. */
static fpki_separation separation_of(const gjk_state *gjk, vec3d gap) {
    const double length = vec3d_length(gap);
    const vec3d normal = vec3d_scale(gap, length > 4 * gjk->tolerance ? 1 / length : 0);
    const double distance = length - gjk->radius > 4 * gjk->tolerance ? length - gjk->radius : 0;
    const vec3d on_b =
        vec3d_add_scaled(nearest_on_core_b(gjk), normal, fpki_min(gjk->b->radius, length));
    return (fpki_separation){distance, vec3d_add_scaled(on_b, normal, distance), on_b, normal};
}

bool fpki_gjk_distance(const fpki_convex_set *a, const fpki_convex_set *b, double max_distance,
                       fpki_separation *separation) {
    gjk_state gjk;
    start(&gjk, a, b);
    vec3d gap = gjk.corners[0];
    double length = vec3d_length(gap);
    for (uint32_t step = 0; step < MAX_STEPS && length > gjk.tolerance; step++) {
        const double lower_bound = vec3d_dot(find_corner(&gjk, gap), gap) / length;
        if (lower_bound - gjk.radius > max_distance + 4 * gjk.tolerance) {
            return false;
        }
        if (length - lower_bound <= gjk.tolerance || !add_corner(&gjk)) {
            break;
        }
        gap = reduce(&gjk, (vec3d){0, 0, 0});
        length = vec3d_length(gap);
    }
    *separation = separation_of(&gjk, gap);
    return separation->distance <= max_distance;
}

/* Each step finds a plane that separates the sets, and moves on until that plane is reached. So t
 * never passes the first contact, and nothing is too thin or too fast to be hit. */
bool fpki_gjk_cast(const fpki_convex_set *moving, const fpki_linear_path *path,
                   const fpki_convex_set *fixed, fpki_contact *contact) {
    gjk_state gjk;
    start(&gjk, moving, fixed);
    gjk.radius += path->margin;
    double t = 0;
    vec3d last_normal = {0, 0, 0};
    vec3d displacement = path->offset;
    vec3d gap = vec3d_add(gjk.corners[0], displacement);
    double length = vec3d_length(gap);
    for (uint32_t step = 0; step < MAX_STEPS && length > gjk.tolerance; step++) {
        const vec3d normal = vec3d_scale(gap, 1 / length);
        const double reach = vec3d_dot(vec3d_add(find_corner(&gjk, gap), displacement), normal);
        const double clearance = reach - gjk.radius;
        const bool is_apart = clearance > gjk.tolerance;
        if (is_apart) {
            const double approach = -vec3d_dot(path->motion, normal);
            if (!(approach > 0 && clearance - gjk.tolerance <= approach * (path->t_max - t))) {
                return false;
            }
            t += clearance / approach;
            displacement = vec3d_add_scaled(path->offset, path->motion, t);
            last_normal = normal;
        } else if (length - reach <= gjk.tolerance) {
            break;
        }
        if (!add_corner(&gjk) && !is_apart) {
            break;
        }
        gap = reduce(&gjk, displacement);
        length = vec3d_length(gap);
    }
    const fpki_separation separation = separation_of(&gjk, gap);
    const bool has_normal = gjk.radius > 0 && vec3d_sum_norm(separation.normal) > 0;
    *contact = (fpki_contact){t, separation.on_b, has_normal ? separation.normal : last_normal};
    return true;
}
