/* A cap is where a plane passes through the inside of a solid. A point is inside if the surface
 * winds around it, which the signed crossings of any ray from it tell. Unlike parity, that holds
 * where the parts of one mesh overlap, and leaves a mesh that is inside out, such as a room, open.
 */
#include "raycast/caps.h"

#include "raycast/crossings.h"
#include "scene/object_bounds.h"

/* The crossings of a whole line, on each side of the point at `t`. */
typedef struct line_crossings {
    float t;
    bool ties_are_ahead;
    bool is_reversed;                      /* the ray being traced runs back from the origin */
    int32_t winding_ahead, winding_behind; /* exits minus entries, going away from the point */
    float first_ahead, last_behind;
} line_crossings;

static void count_crossing(void *context, const fpki_intersection *crossing) {
    line_crossings *line = context;
    if (line->is_reversed && crossing->t_f64 == 0) { /* the forward ray has it */
        return;
    }
    const float t = (line->is_reversed ? -1.0F : 1.0F) * fpki_intersection_t(crossing);
    const bool is_entry = crossing->front != line->is_reversed;
    if (t > line->t || (t == line->t && line->ties_are_ahead)) {
        line->winding_ahead += is_entry ? -1 : 1;
        line->first_ahead = fminf(line->first_ahead, t);
    } else {
        line->winding_behind += is_entry ? 1 : -1;
        line->last_behind = fmaxf(line->last_behind, t);
    }
}

static line_crossings count_crossings(const fpki_ray_request *request,
                                      const fpki_ray_instance *instance, fpk_ray ray, float t,
                                      bool ties_are_ahead) {
    line_crossings line = {t, ties_are_ahead, false, 0, 0, INFINITY, -INFINITY};
    const fpki_ray_search search = {.request = request, .ray = &ray, .range = {0, FLT_MAX}};
    fpki_visit_crossings(&search, instance, count_crossing, &line);
    ray.direction = (fpk_vec3){-ray.direction.x, -ray.direction.y, -ray.direction.z};
    line.is_reversed = true;
    fpki_visit_crossings(&search, instance, count_crossing, &line);
    return line;
}

/* Returns whether the surface surrounds a point on four sides within a plane. That caps a wall with
 * no underside, and not a lone sheet. */
static bool is_surrounded_in_plane(const fpki_ray_request *request,
                                   const fpki_ray_instance *instance, vec3d point, vec3d normal) {
    const vec3d across = vec3d_perpendicular(normal);
    const vec3d directions[2] = {across, vec3d_cross(normal, across)};
    for (size_t i = 0; i < 2; i++) {
        const fpk_ray ray =
            fpk_ray_make(vec3d_round(point), vec3d_round(vec3d_normalize(directions[i])));
        if (!fpki_ray_is_valid(&ray)) {
            return false;
        }
        const line_crossings line = count_crossings(request, instance, ray, 0, true);
        if (line.winding_ahead <= 0 || line.winding_behind <= 0) {
            return false;
        }
    }
    return true;
}

/* The margin covers the rounding of the bounds, and that of a crossing's t to a float. */
static bool may_contain(const fpki_ray_search *search, const fpki_ray_instance *instance,
                        double t) {
    const fpk_scene *scene = search->request->scene;
    const fpki_box_sphere bounds = instance->mesh != NULL
                                       ? instance->mesh->local_bounds
                                       : fpki_object_local_bounds(&scene->objects[instance->slot],
                                                                  &scene->details[instance->slot]);
    const fpki_ray3d ray = fpki_ray3d_from(fpki_local_ray(instance, search->ray));
    const vec3d step = vec3d_scale(ray.direction, t);
    const vec3d offset = vec3d_sub(vec3d_add(ray.origin, step), vec3d_from(bounds.center));
    const vec3d excess = vec3d_sub(vec3d_abs(offset), vec3d_from(bounds.half_extents));
    return fpki_max(fpki_max(excess.x, excess.y), excess.z) <=
           0x1p-20 * (vec3d_max_norm(step) + bounds.max_abs_coord);
}

/* The inside test is at the widened plane, where the kept surface ends, so that caps and surfaces
 * leave no gap. The cap itself is on the exact plane, unless a kept surface lies between the two.
 */
bool fpki_find_cap(const fpki_ray_search *search, const fpki_ray_instance *instance,
                   const fpki_line_span *kept, fpki_cap_side side, fpki_intersection *cap) {
    const bool is_entry = side == FPKI_ENTRY_CAP;
    const float widened = (float)(is_entry ? kept->in.t : kept->out.t);
    if (!isfinite(widened) || (!is_entry && instance->culls_back_faces) ||
        !may_contain(search, instance, widened)) {
        return false;
    }
    const fpki_ray_request *request = search->request;
    const fpki_line_span exact = fpki_request_span(request, search->ray, (vec3d){0, 0, 0});
    const fpki_span_end end = is_entry ? exact.in : exact.out;
    if (exact.in.t > exact.out.t || fmaxf(widened, (float)end.t) < search->range.min ||
        fminf(widened, (float)end.t) > search->range.max) {
        return false;
    }
    const line_crossings line = count_crossings(request, instance, *search->ray, widened, is_entry);
    const vec3d normal = vec3d_from(request->query->clip_planes[end.plane].normal);
    const vec3d point = vec3d_add_scaled(vec3d_from(search->ray->origin),
                                         vec3d_from(search->ray->direction), widened);
    /* The two windings differ only if the line leaves the mesh through a hole. */
    const bool is_inside = line.winding_ahead == line.winding_behind
                               ? line.winding_ahead > 0
                               : is_surrounded_in_plane(request, instance, point, normal);
    const double t =
        is_entry ? fpki_min(end.t, line.first_ahead) : fpki_max(end.t, line.last_behind);
    *cap = (fpki_intersection){.normal = vec3d_scale(normal, -1),
                               .t_f64 = t,
                               .tuv = f32x4_set((float)fabs(t), 0, 0, 0),
                               .primitive = end.plane,
                               .front = is_entry,
                               .on_cap = true};
    return is_inside && fpki_range_contains(search->range, (float)t);
}
