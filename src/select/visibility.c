#include "select/visibility.h"

#include "select/point_hit.h"

/* Remembering a face costs about a ray, which is lost where the next point is in plain view. */
enum { RAYS_BEFORE_SHADOWS = 2 };

void fpki_visibility_init(fpki_visibility *sight, const fpki_select_context *view,
                          fpki_window window) {
    sight->occluders.view = view;
    sight->occluders.window = window;
    sight->occluders.count = sight->occluders.next = sight->occluders.kept = 0;
    sight->blocked_rays = 0;
    for (size_t i = 0; i < FPKI_VISIBILITY_CACHE_SIZE; i++) {
        sight->recent[i].slot = FPKI_NONE;
    }
}

/* The share of an orthographic distance that a ray's own rounding needs. */
#define ORTHOGRAPHIC_TOLERANCE 0x1p-21

/* In perspective, the distance also stands for the size of the faces in view, whose rounding a wire
 * on them must get past. An orthographic near plane can be anywhere, so the view's size does. */
double fpki_visibility_tolerance(const fpki_select_context *view, double max_abs_coord,
                                 double distance) {
    const fpki_camera_frame *frame = &view->frame;
    double tolerance = FPKI_DEPTH_TOLERANCE * distance;
    if (!frame->perspective) {
        const double size = fpki_max(view->viewport.width * vec3d_length(frame->step_x),
                                     view->viewport.height * vec3d_length(frame->step_y));
        tolerance =
            fpki_min(tolerance, ORTHOGRAPHIC_TOLERANCE * distance + FPKI_DEPTH_TOLERANCE * size);
    }
    return tolerance + FPKI_COORDINATE_TOLERANCE * max_abs_coord;
}

typedef struct target {
    const fpki_select_context *view;
    vec3d point;
    double distance, tolerance;
    uint32_t priority;
    uint32_t
        round_slot; /* its own, if it is round: a rim's point lies a little under the surface */
    fpk_hit blocker;
} target;

/* The gap is measured across the surface and not along the ray, where a grazing view would magnify
 * every rounding. */
static bool blocks(void *context, const fpk_hit *hit, size_t ray) {
    (void)ray;
    target *goal = context;
    const uint32_t slot = fpki_slot_of(hit->object);
    const uint32_t priority = goal->view->scene->objects[slot].priority;
    const double gap =
        vec3d_dot(vec3d_from(hit->normal), vec3d_sub(goal->point, vec3d_from(hit->position)));
    const bool in_front = priority != goal->priority
                              ? priority > goal->priority
                              : hit->t < goal->distance && fabs(gap) > goal->tolerance;
    if (!in_front || slot == goal->round_slot || !fpki_select_accepts(goal->view, hit)) {
        return false;
    }
    goal->blocker = *hit;
    return true;
}

static bool ray_is_blocked(fpki_visibility *sight, target *goal) {
    const fpki_select_context *view = goal->view;
    const fpk_ray ray =
        fpki_camera_frame_ray(&view->frame, fpki_camera_frame_project(&view->frame, goal->point));
    fpk_query query = *view->query;
    query.accept = blocks;
    query.context = goal;
    bool blocked = false;
    if (goal->priority == 0) {
        fpk_ray short_of_it = ray;
        short_of_it.t_max = (float)(goal->distance - 0.5 * goal->tolerance);
        (void)fpk_scene_occluded(view->scene, &short_of_it, &query, &blocked);
        /* A callback may let a ray through any part of a face, so then no face casts a shadow. */
        if (blocked && ++sight->blocked_rays > RAYS_BEFORE_SHADOWS && view->query->accept == NULL) {
            fpki_occluder_cache_add_face(&sight->occluders, &goal->blocker);
        }
    }
    if (!blocked && view->scene->bvhs[FPKI_OVERLAY_BVH].bvh.root != FPKI_EMPTY_REF) {
        static const fpk_plane all_but_overlays = {{0, 0, 0}, -1};
        query.clip_planes = &all_but_overlays;
        query.clip_plane_count = 1;
        fpk_hit overlay;
        (void)fpk_scene_pick(view->scene, &ray, &query, &overlay);
        blocked = overlay.found;
    }
    return blocked;
}

static fpki_cached_visibility *sighting_of(fpki_visibility *sight, vec3d point) {
    const double mix = point.x + 3 * point.y + 7 * point.z;
    uint64_t bits = 0;
    memcpy(&bits, &mix, sizeof bits);
    return &sight->recent[(bits * 0x9E3779B97F4A7C15U >> 56) % FPKI_VISIBILITY_CACHE_SIZE];
}

bool fpki_point_is_hidden(fpki_visibility *sight, const fpki_instance *instance, vec3d point) {
    fpki_cached_visibility *seen = sighting_of(sight, point);
    if (seen->slot == instance->slot && vec3d_equal(seen->point, point)) {
        return seen->hidden;
    }
    const double max_abs_coord = fpki_instance_max_abs_coord(instance);
    target goal = {.view = sight->occluders.view,
                   .point = fpki_point_to_world(instance, point),
                   .priority = instance->object->priority,
                   .round_slot =
                       fpki_object_is_round(instance->object) ? instance->slot : FPKI_NONE};
    goal.distance = fpki_camera_frame_distance(instance->frame, goal.point);
    goal.tolerance = fpki_visibility_tolerance(goal.view, max_abs_coord, goal.distance);
    const bool hidden = (goal.priority == 0 &&
                         fpki_occluders_hide_point(&sight->occluders, goal.point, max_abs_coord)) ||
                        ray_is_blocked(sight, &goal);
    *seen = (fpki_cached_visibility){point, instance->slot, hidden};
    return hidden;
}
