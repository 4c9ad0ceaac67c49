#include "select/visibility.h"

#include "raycast/pick.h"

/* Caching a face costs about one ray, which is wasted if the next point is visible, so it starts
 * after this many occluded rays. */
enum { RAYS_BEFORE_CACHING = 2 };

void fpki_visibility_init(fpki_visibility *visibility, const fpki_select_context *context,
                          fpki_window window) {
    visibility->occluders.context = context;
    visibility->occluders.window = window;
    visibility->occluders.count = visibility->occluders.next = visibility->occluders.pinned_count =
        0;
    visibility->occluded_ray_count = 0;
    for (size_t i = 0; i < FPKI_VISIBILITY_CACHE_SIZE; i++) {
        visibility->recent[i].slot = FPKI_NONE;
    }
}

/* A ray's own rounding needs this fraction of an orthographic distance. */
#define ORTHOGRAPHIC_TOLERANCE 0x1p-21

/* In perspective, the distance also stands for the size of the faces in view, whose rounding a line
 * on them must get past. An orthographic near plane can be anywhere, so there the view's size
 * stands for it. */
double fpki_visibility_tolerance(const fpki_select_context *context, double max_abs_coord,
                                 double distance) {
    const fpki_camera_frame *frame = &context->frame;
    double tolerance = FPKI_DEPTH_TOLERANCE * distance;
    if (!frame->perspective) {
        const double size = fpki_max(context->viewport.width * vec3d_length(frame->step_x),
                                     context->viewport.height * vec3d_length(frame->step_y));
        tolerance =
            fpki_min(tolerance, ORTHOGRAPHIC_TOLERANCE * distance + FPKI_DEPTH_TOLERANCE * size);
    }
    return tolerance + FPKI_COORDINATE_TOLERANCE * max_abs_coord;
}

typedef struct occlusion_test {
    const fpki_select_context *context;
    vec3d point;
    double distance, tolerance;
    uint32_t priority;
    /* The point's own slot if its object is round, else FPKI_NONE. A point on a flat patch lies
     * just under the surface, which must not hide it. */
    uint32_t round_slot;
    fpk_hit occluder_hit;
} occlusion_test;

/* An `accept` callback that takes only the hits that hide the point. The gap is measured along the
 * surface's normal, since along the ray a grazing view would magnify every rounding. */
static bool occludes_point(void *data, const fpk_hit *hit, size_t ray) {
    (void)ray;
    occlusion_test *test = data;
    const uint32_t slot = fpki_slot_of(hit->object);
    const uint32_t priority = test->context->scene->objects[slot].priority;
    const double gap =
        vec3d_dot(vec3d_from(hit->normal), vec3d_sub(test->point, vec3d_from(hit->position)));
    const bool in_front = priority != test->priority
                              ? priority > test->priority
                              : hit->t < test->distance && fabs(gap) > test->tolerance;
    if (!in_front || slot == test->round_slot || !fpki_select_accepts(test->context, hit)) {
        return false;
    }
    test->occluder_hit = *hit;
    return true;
}

static bool is_occluded_by_ray(fpki_visibility *visibility, occlusion_test *test) {
    const fpki_select_context *context = test->context;
    const fpk_ray ray = fpki_camera_frame_ray(
        &context->frame, fpki_camera_frame_project(&context->frame, test->point));
    fpk_query query = *context->query;
    query.accept = occludes_point;
    query.context = test;
    query.opaque_layers = 0;
    bool occluded = false;
    if (test->priority == 0) {
        fpk_ray shortened = ray;
        shortened.t_max = (float)(test->distance - 0.5 * test->tolerance);
        occluded = fpki_ray_is_occluded(context->scene, &shortened, &query);
        /* A callback may let a ray through any part of a face, so with one no face is cached. */
        if (occluded && ++visibility->occluded_ray_count > RAYS_BEFORE_CACHING &&
            context->query->accept == NULL) {
            fpki_occluder_cache_add_face(&visibility->occluders, &test->occluder_hit);
        }
    }
    return occluded || fpki_ray_hits_overlay(context->scene, &ray, &query);
}

static fpki_cached_visibility *cache_entry(fpki_visibility *visibility, vec3d point) {
    const double mix = point.x + 3 * point.y + 7 * point.z;
    uint64_t bits = 0;
    memcpy(&bits, &mix, sizeof bits);
    return &visibility->recent[(bits * 0x9E3779B97F4A7C15U >> 56) % FPKI_VISIBILITY_CACHE_SIZE];
}

bool fpki_is_point_hidden(const fpki_select_context *context, const fpki_instance *instance,
                          vec3d point) {
    fpki_visibility visibility;
    fpki_visibility_init(&visibility, context, (fpki_window){{0, 0}, {0, 0}});
    return fpki_point_is_hidden(&visibility, instance, point);
}

bool fpki_point_is_hidden(fpki_visibility *visibility, const fpki_instance *instance, vec3d point) {
    fpki_cached_visibility *cached = cache_entry(visibility, point);
    if (cached->slot == instance->slot && vec3d_equal(cached->point, point)) {
        return cached->hidden;
    }
    const double max_abs_coord = fpki_instance_max_abs_coord(instance);
    occlusion_test test = {.context = visibility->occluders.context,
                           .point = fpki_point_to_world(&instance->transform, point),
                           .priority = instance->object->priority,
                           .round_slot =
                               fpki_object_is_round(instance->object) ? instance->slot : FPKI_NONE};
    test.distance = fpki_camera_frame_distance(&test.context->frame, test.point);
    test.tolerance = fpki_visibility_tolerance(test.context, max_abs_coord, test.distance);
    const bool hidden =
        (test.priority == 0 &&
         fpki_occluders_hide_point(&visibility->occluders, test.point, max_abs_coord)) ||
        is_occluded_by_ray(visibility, &test);
    *cached = (fpki_cached_visibility){point, instance->slot, hidden};
    return hidden;
}
