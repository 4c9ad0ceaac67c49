#include "select/occluder_patch.h"

#include "mesh/adjacency.h"
#include "select/occluder_cache.h"

/* A point far behind a face that is seen nearly edge on may still count as lying on it. */
#define LEAST_SLANT 0x1p-7

static bool is_clear_of_cuts(const fpki_clip_planes *clip, vec3d point, double margin) {
    for (uint32_t i = 0; i < clip->count; i++) {
        const plane3d plane = clip->planes[i];
        if (!(plane3d_eval(plane, point) > margin * vec3d_sum_norm(plane.normal))) {
            return false;
        }
    }
    return true;
}

/* Widens the patch's bounds to a face in the world. False if the face is of no use. */
static bool take_in(fpki_occluder_patch *patch, const fpki_primitive *face) {
    fpki_occluder_patch_bounds *bounds = &patch->bounds;
    const fpki_cursor_space *cursor_space = patch->cursor_space;
    const fpki_camera_frame *frame = patch->instance->frame;
    for (size_t i = 0; i < 3; i++) {
        const vec3d corner = face->corners[i];
        const double ray_error =
            FPKI_RAY_ROUNDING * (vec3d_max_norm(corner) + vec3d_max_norm(frame->origin));
        if (!is_clear_of_cuts(patch->clip, corner, ray_error)) {
            return false;
        }
        bounds->ray_error = fpki_max(bounds->ray_error, ray_error);
        bounds->least_w = fpki_min(bounds->least_w, plane3d_eval(cursor_space->w, corner));
        bounds->top = fpki_max(bounds->top, plane3d_eval(cursor_space->depth, corner));
        bounds->farthest = fpki_max(bounds->farthest, fpki_camera_frame_distance(frame, corner));
    }
    const vec3d normal = fpki_primitive_normal(face);
    const double facing =
        frame->perspective
            ? vec3d_dot(normal, vec3d_sub(frame->origin, face->corners[0])) / bounds->farthest
            : -vec3d_dot(normal, frame->direction);
    if (patch->face_count++ == 0) {
        patch->faces_eye = facing > 0;
    }
    const double slant = (patch->faces_eye ? facing : -facing) / vec3d_length(normal);
    bounds->least_slant = fpki_min(slant, bounds->least_slant);
    return slant >= LEAST_SLANT;
}

static double distance_to_segment(vec2d a, vec2d b) {
    const vec2d way = {b.x - a.x, b.y - a.y};
    const double along = -(a.x * way.x + a.y * way.y) / (way.x * way.x + way.y * way.y);
    const double share = fpki_min(fpki_max(along, 0), 1);
    return vec2d_length((vec2d){a.x + share * way.x, a.y + share * way.y});
}

/* An edge that the border has the other way round lies between two faces, and leaves it. */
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
    fpki_primitive placed = {.count = 3};
    for (size_t i = 0; i < 3; i++) {
        placed.corners[i] = fpki_point_to_world(patch->instance, face->corners[i]);
    }
    if (!take_in(patch, &placed)) {
        return false;
    }
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t next = fpki_next_corner(i, 3);
        if (!cancel_edge(patch, face->corners[i], face->corners[next])) {
            const double distance =
                distance_to_segment(fpki_cursor_offset(patch->cursor_space, placed.corners[i]),
                                    fpki_cursor_offset(patch->cursor_space, placed.corners[next]));
            patch->border[patch->edge_count++] =
                (fpki_border_edge){face->corners[i], face->corners[next], distance};
        }
    }
    return patch->edge_count > 0;
}

bool fpki_occluder_patch_start(fpki_occluder_patch *patch, const fpk_hit *pick,
                               fpki_primitive *face) {
    patch->face_count = patch->edge_count = 0;
    patch->bounds = (fpki_occluder_patch_bounds){.least_slant = 1, .least_w = INFINITY};
    return fpki_instance_find_face(patch->instance, pick, face) && add_face(patch, face);
}

bool fpki_occluder_patch_grow(fpki_occluder_patch *patch, fpki_primitive *face) {
    const fpki_border_edge *edge = nearest_edge(patch);
    return patch->face_count < FPKI_MAX_PATCH_FACES &&
           fpki_mesh_find_edge(patch->instance->object->mesh, edge->to, edge->from, face) &&
           add_face(patch, face);
}

double fpki_occluder_patch_radius(const fpki_occluder_patch *patch) {
    const fpki_cursor_space *cursor_space = patch->cursor_space;
    const double distance = nearest_edge(patch)->distance;
    const double pixel_rate = vec3d_sum_norm(cursor_space->x.normal) +
                              vec3d_sum_norm(cursor_space->y.normal) +
                              distance * vec3d_sum_norm(cursor_space->w.normal);
    return distance - patch->bounds.ray_error * pixel_rate / patch->bounds.least_w;
}

/* A point some way above the top is at least as far beyond the patch along its ray, and that times
 * the slant behind the plane of the face that it passed. */
plane3d fpki_occluder_patch_back_plane(const fpki_occluder_patch *patch) {
    const plane3d depth = patch->cursor_space->depth;
    const plane3d beyond = {depth.normal, depth.offset - patch->bounds.top};
    plane3d floor = plane3d_scale(beyond, patch->bounds.least_slant / vec3d_length(depth.normal));
    floor.offset -= 2 * FPKI_DEPTH_TOLERANCE * patch->bounds.farthest + patch->bounds.ray_error;
    return floor;
}
