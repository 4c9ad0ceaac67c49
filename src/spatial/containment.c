/* The winding number is the mean, over all directions, of a ray's exits less its entries (Jacobson,
 * Kavan and Sorkine-Hornung 2013). All rays agree on a closed mesh, so this casts a line, and casts
 * more only while the two rays of each leave a doubt. */
#include "spatial/containment.h"

#include "raycast/crossings.h"
#include "spatial/point_kernels.h"

typedef struct ray_votes {
    uint32_t total;
    uint32_t odd;     /* inside, however the triangles are wound */
    uint32_t even[2]; /* the rays whose winding number is even and negative, or even and positive */
} ray_votes;

static void add_vote(ray_votes *votes, int32_t winding) {
    votes->total++;
    votes->odd += winding % 2 != 0;
    votes->even[winding > 0] += winding % 2 == 0 && winding != 0;
}

/* An even number other than 0 means parts that overlap, or else a flipped triangle on a ray from
 * outside. Only the former leaves few rays with 0 or with the other sign. */
static uint32_t votes_for_inside(const ray_votes *votes) {
    const uint32_t even = votes->even[0] > votes->even[1] ? votes->even[0] : votes->even[1];
    return 4 * (votes->odd + even) >= 3 * votes->total ? votes->odd + even : votes->odd;
}

static void add_crossing(void *winding, const fpki_intersection *crossing) {
    *(int32_t *)winding += crossing->front ? -1 : 1;
}

/* The directions are spread over the sphere, and lie in no plane that models favour. */
static FPKI_NOINLINE void add_oblique_votes(const fpk_mesh *mesh, fpk_vec3 point,
                                            ray_votes *votes) {
    static const fpk_vec3 directions[] = {
        {13, 11, 12}, {-12, 13, 11}, {11, -12, 13}, {-13, -11, 12}, {1, 17, 15},
        {15, -1, 17}, {17, 15, 1},   {-1, -15, 17}, {-17, 1, 15},   {15, -17, -1}};
    for (size_t i = 0; i < 2 * sizeof directions / sizeof directions[0]; i++) {
        const vec3d direction = vec3d_scale(vec3d_from(directions[i / 2]), i % 2 ? -1 : 1);
        const fpk_ray ray = {point, 0, vec3d_round(direction), INFINITY};
        const fpki_ray_request request = {mesh, NULL, &fpki_default_query, &ray};
        fpki_ray_search search;
        fpki_ray_instance instance;
        fpki_search_start(&search, &request, &ray);
        fpki_ray_instance_of_mesh(&instance, &request);
        int32_t winding = 0;
        fpki_visit_crossings(&search, &instance, add_crossing, &winding);
        add_vote(votes, mesh->clockwise ? -winding : winding);
    }
}

/* A line along it meets the fewest surfaces, and does not run down the bore of a long pipe. */
static uint32_t shortest_axis(const fpk_box *box) {
    const vec3d size = vec3d_sub(vec3d_from(box->max), vec3d_from(box->min));
    if (size.z < size.x && size.z < size.y) {
        return 2;
    }
    return size.y < size.x;
}

static bool box_holds(const fpk_box *box, fpk_vec3 point) {
    return point.x >= box->min.x && point.y >= box->min.y && point.z >= box->min.z &&
           point.x <= box->max.x && point.y <= box->max.y && point.z <= box->max.z;
}

/* A line's two rays settle it if both give 0, or on the first line if both give the same
 * odd number. A first line that meets nothing may have passed through two holes that face each
 * other. */
static bool is_conclusive(const fpki_axis_crossings *line, const ray_votes *earlier) {
    const int32_t winding = line->windings[0];
    if (winding != line->windings[1]) {
        return false;
    }
    if (earlier->total == 0) {
        return winding == 0 ? line->count > 0 : winding % 2 != 0;
    }
    return winding == 0 && earlier->odd + earlier->even[0] + earlier->even[1] == 0;
}

/* One ray that differs from the others has met a hole. An even number that is not unanimous may be
 * an overlap or a flipped triangle. */
static bool is_in_doubt(const ray_votes *votes) {
    const bool is_outside = votes->odd <= 1 && votes->even[0] + votes->even[1] == 0;
    const bool is_inside =
        votes->odd + 1 >= votes->total || votes_for_inside(votes) == votes->total;
    return !is_outside && !is_inside;
}

bool fpki_mesh_encloses(const fpk_mesh *mesh, fpk_vec3 point) {
    if (!box_holds(&mesh->storage.bounds, point)) {
        return false;
    }
    const uint32_t first_axis = shortest_axis(&mesh->storage.bounds);
    ray_votes votes = {0};
    for (uint32_t i = 0; i < 3; i++) {
        const fpki_axis_crossings line =
            fpki_point_kernels_in_use()->cross_on_axis(mesh, point, (first_axis + i) % 3);
        if (line.on_surface || is_conclusive(&line, &votes)) {
            return line.on_surface || line.windings[0] != 0;
        }
        add_vote(&votes, line.windings[0]);
        add_vote(&votes, line.windings[1]);
    }
    if (is_in_doubt(&votes)) {
        add_oblique_votes(mesh, point, &votes);
    }
    return 2 * votes_for_inside(&votes) > votes.total;
}
