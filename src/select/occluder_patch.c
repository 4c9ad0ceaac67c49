#include "select/occluder_patch.h"

#include "mesh/adjacency.h"
#include "select/occluder_cache.h"

/* Faces seen more nearly edge on than this are not used, since a point far behind one may still
 * count as lying on it. */
#define MIN_COSINE 0x1p-7

static bool is_inside_planes(const fpki_clip_planes *clip, vec3d point, double margin) {
    for (uint32_t i = 0; i < clip->count; i++) {
        const plane3d plane = clip->planes[i];
        if (!(plane3d_eval(plane, point) > margin * vec3d_sum_norm(plane.normal))) {
            return false;
        }
    }
    return true;
}

/* Extends the patch's bounds by a world-space face. Returns false if the face cannot be part of the
 * patch. */
static bool extend_bounds(fpki_occluder_patch *patch, const fpki_primitive *face) {
    fpki_occluder_patch_bounds *bounds = &patch->bounds;
    const fpki_cursor_space *space = patch->space;
    const fpki_camera_frame *frame = patch->frame;
    for (size_t i = 0; i < 3; i++) {
        const vec3d corner = face->corners[i];
        const double ray_error =
            FPKI_RAY_ROUNDING * (vec3d_max_norm(corner) + vec3d_max_norm(frame->origin));
        if (!is_inside_planes(patch->clip, corner, ray_error)) {
            return false;
        }
        bounds->ray_error = fpki_max(bounds->ray_error, ray_error);
        bounds->min_w = fpki_min(bounds->min_w, plane3d_eval(space->w, corner));
        bounds->max_depth = fpki_max(bounds->max_depth, plane3d_eval(space->depth, corner));
        bounds->max_t = fpki_max(bounds->max_t, fpki_camera_frame_distance(frame, corner));
    }
    const vec3d normal = fpki_primitive_normal(face);
    const double facing =
        frame->perspective
            ? vec3d_dot(normal, vec3d_sub(frame->origin, face->corners[0])) / bounds->max_t
            : -vec3d_dot(normal, frame->direction);
    if (patch->face_count++ == 0) {
        patch->faces_eye = facing > 0;
    }
    const double cosine = (patch->faces_eye ? facing : -facing) / vec3d_length(normal);
    bounds->min_cosine = fpki_min(cosine, bounds->min_cosine);
    return cosine >= MIN_COSINE;
}

static double distance_to_segment(vec2d a, vec2d b) {
    const vec2d step = {b.x - a.x, b.y - a.y};
    const double along = -(a.x * step.x + a.y * step.y) / (step.x * step.x + step.y * step.y);
    const double fraction = fpki_min(fpki_max(along, 0), 1);
    return vec2d_length((vec2d){a.x + fraction * step.x, a.y + fraction * step.y});
}

/* If the border has this edge in reverse, the edge is now between two faces of the patch, and is
 * removed. */
static bool cancel_edge(fpki_occluder_patch *patch, vec3d from, vec3d to) {
    for (fpki_border_edge *edge = patch->border; edge < patch->border + patch->edge_count; edge++) {
        if (vec3d_equal(edge->from, to) && vec3d_equal(edge->to, from)) {
            *edge = patch->border[--patch->edge_count];
            return true;
        }
    }
    return false;
}

static const fpki_border_edge *nearest_edge(const fpki_occluder_patch *patch) {
    const fpki_border_edge *nearest = patch->border;
    for (uint32_t i = 1; i < patch->edge_count; i++) {
        nearest = patch->border[i].distance < nearest->distance ? &patch->border[i] : nearest;
    }
    return nearest;
}

static bool add_face(fpki_occluder_patch *patch, const fpki_primitive *face) {
    fpki_primitive world_face = {.count = 3};
    for (size_t i = 0; i < 3; i++) {
        world_face.corners[i] = fpki_point_to_world(&patch->instance->transform, face->corners[i]);
    }
    if (!extend_bounds(patch, &world_face)) {
        return false;
    }
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t next = fpki_next_corner(i, 3);
        if (!cancel_edge(patch, face->corners[i], face->corners[next])) {
            const double distance =
                distance_to_segment(fpki_cursor_offset(patch->space, world_face.corners[i]),
                                    fpki_cursor_offset(patch->space, world_face.corners[next]));
            patch->border[patch->edge_count++] =
                (fpki_border_edge){face->corners[i], face->corners[next], distance};
        }
    }
    return patch->edge_count > 0;
}

bool fpki_occluder_patch_start(fpki_occluder_patch *patch, const fpk_hit *pick,
                               fpki_primitive *face) {
    patch->face_count = patch->edge_count = 0;
    patch->bounds = (fpki_occluder_patch_bounds){.min_cosine = 1, .min_w = INFINITY};
    return fpki_instance_find_face(patch->instance, pick, face) && add_face(patch, face);
}

bool fpki_occluder_patch_grow(fpki_occluder_patch *patch, fpki_primitive *face) {
    const fpki_border_edge *edge = nearest_edge(patch);
    return patch->face_count < FPKI_MAX_PATCH_FACES &&
           fpki_mesh_find_edge(patch->instance->object->mesh, edge->to, edge->from, face) &&
           add_face(patch, face);
}

double fpki_occluder_patch_radius(const fpki_occluder_patch *patch) {
    const fpki_cursor_space *space = patch->space;
    const double distance = nearest_edge(patch)->distance;
    const double pixels_per_unit = vec3d_sum_norm(space->x.normal) +
                                   vec3d_sum_norm(space->y.normal) +
                                   distance * vec3d_sum_norm(space->w.normal);
    return distance - patch->bounds.ray_error * pixels_per_unit / patch->bounds.min_w;
}

/* A point at some distance past max_depth is at least that far beyond the patch along its ray, and
 * so at least min_cosine times as far behind the plane of the face that the ray hit. */
plane3d fpki_occluder_patch_back_plane(const fpki_occluder_patch *patch) {
    const plane3d depth = patch->space->depth;
    const plane3d beyond = {depth.normal, depth.offset - patch->bounds.max_depth};
    plane3d plane = plane3d_scale(beyond, patch->bounds.min_cosine / vec3d_length(depth.normal));
    plane.offset -= 2 * FPKI_DEPTH_TOLERANCE * patch->bounds.max_t + patch->bounds.ray_error;
    return plane;
}
