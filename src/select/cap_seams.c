/* The planes' common line is inside the solid where the surface winds around it, as for a cap. */
#include "select/cap_seams.h"

#include "raycast/crossings.h"
#include "select/point_hit.h"

enum { BATCH_SIZE = 32 };

/* Planes at a smaller angle than this are parallel. */
#define MIN_ANGLE 0x1p-20

/* The first crossings past a fraction of the line, in order. Those at one place are summed. */
typedef struct crossing_batch {
    double after;
    uint32_t count;
    double fractions[BATCH_SIZE + 1];
    int32_t entries[BATCH_SIZE + 1]; /* less exits */
} crossing_batch;

static void insert_crossing(void *context, const fpki_intersection *crossing) {
    crossing_batch *batch = context;
    if (crossing->t_f64 <= batch->after) {
        return;
    }
    uint32_t place = 0;
    while (place < batch->count && batch->fractions[place] < crossing->t_f64) {
        place++;
    }
    if (place == batch->count || batch->fractions[place] != crossing->t_f64) {
        for (uint32_t i = batch->count; i > place; i--) {
            batch->fractions[i] = batch->fractions[i - 1];
            batch->entries[i] = batch->entries[i - 1];
        }
        batch->fractions[place] = crossing->t_f64;
        batch->entries[place] = 0;
        batch->count += batch->count < BATCH_SIZE;
    }
    batch->entries[place] += crossing->front ? 1 : -1;
}

static void find_next_crossings(const fpki_snap_state *state, fpki_segment line,
                                crossing_batch *batch) {
    const fpki_affine_f64 *transform = &state->instance->transform;
    const vec3d origin = fpki_point_to_world(transform, line.a);
    const fpk_ray ray =
        fpk_ray_make(vec3d_round(origin),
                     vec3d_round(vec3d_sub(fpki_point_to_world(transform, line.b), origin)));
    const fpki_ray_request request = {
        .scene = state->context->scene, .query = state->context->query, .rays = &ray};
    const fpki_ray_search search = {.request = &request, .ray = &ray, .range = {0, 1}};
    fpki_ray_instance instance;
    batch->count = 0;
    if (fpki_ray_is_valid(&ray) &&
        fpki_ray_instance_of_object(&instance, &request, state->instance->slot)) {
        fpki_visit_crossings(&search, &instance, insert_crossing, batch);
    }
}

static void offer_seam(fpki_snap_state *state, const fpki_cutting_planes *planes,
                       fpki_segment seam) {
    fpki_edge_in_reach side;
    if (!fpki_clip_by_cutting_planes(planes, &seam) || !fpki_snap_reach_edge(state, seam, &side)) {
        return;
    }
    if (state->kind == FPK_SNAP_VERTEX || state->kind == FPK_SNAP_INTERSECTION) {
        fpki_snap_offer_cap_point(state, seam.a);
        fpki_snap_offer_cap_point(state, seam.b);
    }
    if (state->kind == FPK_SNAP_MIDPOINT) {
        fpki_snap_offer_cap_point(state, fpki_segment_point(seam, 0.5));
    } else {
        fpki_snap_offer_cap_side(state, &side);
    }
}

static void offer_inner_parts(fpki_snap_state *state, const fpki_cutting_planes *planes,
                              fpki_segment line) {
    crossing_batch batch = {.after = -1};
    int32_t winding = 0;
    double start = 0;
    do {
        find_next_crossings(state, line, &batch);
        for (uint32_t i = 0; i < batch.count; i++) {
            batch.after = batch.fractions[i];
            start = winding <= 0 ? batch.after : start;
            if (winding > 0 && winding + batch.entries[i] <= 0) {
                offer_seam(state, planes,
                           (fpki_segment){fpki_segment_point(line, start),
                                          fpki_segment_point(line, batch.after)});
            }
            winding += batch.entries[i];
        }
    } while (batch.count == BATCH_SIZE);
}

/* Finds a part of two planes' common line that starts and ends outside the shape. */
static bool find_common_line(const fpki_box_sphere *bounds, plane3d a, plane3d b,
                             fpki_segment *line) {
    const vec3d along = vec3d_cross(a.normal, b.normal);
    const double length = vec3d_length(along);
    if (!(length > MIN_ANGLE * vec3d_length(a.normal) * vec3d_length(b.normal))) {
        return false;
    }
    const vec3d center = vec3d_from(bounds->center);
    const vec3d mix = vec3d_add_scaled(vec3d_scale(a.normal, plane3d_eval(b, center)), b.normal,
                                       -plane3d_eval(a, center));
    const vec3d nearest = vec3d_add_scaled(center, vec3d_cross(mix, along), 1 / (length * length));
    const double reach = 2 * fpki_box_sphere_padded_radius(bounds);
    *line = (fpki_segment){vec3d_add_scaled(nearest, along, -reach / length),
                           vec3d_add_scaled(nearest, along, reach / length)};
    return fpki_points_are_within(nearest, center, reach);
}

/* The instance's clip planes leave out a near plane that misses it, but the line is longer. */
static FPKI_NOINLINE bool may_reach_line(const fpki_snap_state *state,
                                         const fpki_cutting_planes *planes, fpki_segment line) {
    fpki_polygon seen;
    fpki_polygon_set(&seen, &(fpki_primitive){.corners = {line.a, line.b}, .count = 2});
    if (!fpki_polygon_clip(&seen, &state->local.cursor.depth, 1, NULL)) {
        return false;
    }
    fpki_segment kept = {seen.corners[0], seen.corners[seen.count - 1]};
    fpki_edge_in_reach side;
    return fpki_clip_by_cutting_planes(planes, &kept) && fpki_snap_reach_edge(state, kept, &side);
}

void fpki_snap_offer_seams(fpki_snap_state *state, const fpki_cutting_planes *planes,
                           uint32_t first, uint32_t second) {
    fpki_segment line;
    if (!find_common_line(&state->instance->local_bounds, fpki_cutting_section(planes, first).plane,
                          fpki_cutting_section(planes, second).plane, &line)) {
        return;
    }
    if (may_reach_line(state, planes, line)) {
        const bool prefers_second = !fpki_cap_faces_eye(state->context, first) &&
                                    fpki_cap_faces_eye(state->context, second);
        state->cap_plane = prefers_second ? second : first;
        offer_inner_parts(state, planes, line);
    }
}
