#include "select/visibility.h"

#include "select/point_hit.h"

/* Remembering a face costs about a ray, which is lost where the next point is in plain view. */
enum { RAYS_BEFORE_SHADOWS = 2 };

void fpki_sight_start(fpki_sight *sight, const fpki_stage *stage, fpki_window window) {
    sight->shadows.stage = stage;
    sight->shadows.window = window;
    sight->shadows.count = sight->shadows.next = sight->shadows.kept = 0;
    sight->blocked_rays = 0;
    for (size_t i = 0; i < FPKI_SIGHTINGS; i++) {
        sight->recent[i].slot = FPKI_NONE;
    }
}

/* The share of an orthographic distance that a ray's own rounding needs. */
#define ORTHOGRAPHIC_TOLERANCE 0x1p-21

/* In perspective, the distance also stands for the size of the faces in view, whose rounding a wire
 * on them must get past. An orthographic near plane can be anywhere, so the view's size does. */
double fpki_sight_tolerance(const fpki_stage *stage, double reach, double distance) {
    const fpki_lens *lens = &stage->lens;
    double tolerance = FPKI_DEPTH_TOLERANCE * distance;
    if (!lens->perspective) {
        const double size = fpki_max(stage->viewport.width * vec3d_length(lens->step_x),
                                     stage->viewport.height * vec3d_length(lens->step_y));
        tolerance =
            fpki_min(tolerance, ORTHOGRAPHIC_TOLERANCE * distance + FPKI_DEPTH_TOLERANCE * size);
    }
    return tolerance + FPKI_REACH_TOLERANCE * reach;
}

typedef struct target {
    const fpki_stage *stage;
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
    const uint32_t priority = goal->stage->scene->objects[slot].priority;
    const double gap =
        vec3d_dot(vec3d_from(hit->normal), vec3d_sub(goal->point, vec3d_from(hit->position)));
    const bool in_front = priority != goal->priority
                              ? priority > goal->priority
                              : hit->t < goal->distance && fabs(gap) > goal->tolerance;
    if (!in_front || slot == goal->round_slot || !fpki_stage_accepts(goal->stage, hit)) {
        return false;
    }
    goal->blocker = *hit;
    return true;
}

static bool ray_is_blocked(fpki_sight *sight, target *goal) {
    const fpki_stage *stage = goal->stage;
    const fpk_ray ray = fpki_lens_ray(&stage->lens, fpki_lens_project(&stage->lens, goal->point));
    fpk_query query = *stage->query;
    query.accept = blocks;
    query.context = goal;
    bool blocked = false;
    if (goal->priority == 0) {
        fpk_ray short_of_it = ray;
        short_of_it.t_max = (float)(goal->distance - 0.5 * goal->tolerance);
        (void)fpk_scene_occluded(stage->scene, &short_of_it, &query, &blocked);
        /* A callback may let a ray through any part of a face, so then no face casts a shadow. */
        if (blocked && ++sight->blocked_rays > RAYS_BEFORE_SHADOWS &&
            stage->query->accept == NULL) {
            fpki_shadows_add(&sight->shadows, &goal->blocker);
        }
    }
    if (!blocked && stage->scene->trees[FPKI_OVERLAYS].tree.root != FPKI_NO_LINK) {
        static const fpk_plane all_but_overlays = {{0, 0, 0}, -1};
        query.clip_planes = &all_but_overlays;
        query.clip_plane_count = 1;
        fpk_hit overlay;
        (void)fpk_scene_pick(stage->scene, &ray, &query, &overlay);
        blocked = overlay.found;
    }
    return blocked;
}

static fpki_sighting *sighting_of(fpki_sight *sight, vec3d point) {
    const double mix = point.x + 3 * point.y + 7 * point.z;
    uint64_t bits = 0;
    memcpy(&bits, &mix, sizeof bits);
    return &sight->recent[(bits * 0x9E3779B97F4A7C15U >> 56) % FPKI_SIGHTINGS];
}

bool fpki_sight_is_blocked(fpki_sight *sight, const fpki_body *body, vec3d point) {
    fpki_sighting *seen = sighting_of(sight, point);
    if (seen->slot == body->slot && fpki_same_point(seen->point, point)) {
        return seen->hidden;
    }
    const double reach = fpki_body_reach(body);
    target goal = {.stage = sight->shadows.stage,
                   .point = fpki_body_to_world(body, point),
                   .priority = body->object->priority,
                   .round_slot = fpki_object_is_round(body->object) ? body->slot : FPKI_NONE};
    goal.distance = fpki_lens_distance(body->lens, goal.point);
    goal.tolerance = fpki_sight_tolerance(goal.stage, reach, goal.distance);
    const bool hidden =
        (goal.priority == 0 && fpki_shadows_hide(&sight->shadows, goal.point, reach)) ||
        ray_is_blocked(sight, &goal);
    *seen = (fpki_sighting){point, body->slot, hidden};
    return hidden;
}
