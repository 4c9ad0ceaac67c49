#include "select/occluder_patch.h"

#include "mesh/adjacency.h"
#include "select/occluder_cache.h"

/* A point far behind a face that is seen nearly edge on may still count as lying on it. */
#define LEAST_SLANT 0x1p-7

static bool is_clear_of_cuts(const fpki_cuts *cuts, vec3d point, double margin) {
    for (uint32_t i = 0; i < cuts->count; i++) {
        const plane3d plane = cuts->planes[i];
        if (!(plane3d_height(plane, point) > margin * vec3d_sum_norm(plane.normal))) {
            return false;
        }
    }
    return true;
}

/* Widens the patch's bounds to a face in the world. False if the face is of no use. */
static bool take_in(fpki_cover *cover, const fpki_piece *face) {
    fpki_cover_bounds *bounds = &cover->bounds;
    const fpki_aim *aim = cover->aim;
    const fpki_lens *lens = cover->body->lens;
    for (size_t i = 0; i < 3; i++) {
        const vec3d corner = face->corners[i];
        const double stray =
            FPKI_RAY_ROUNDING * (vec3d_max_norm(corner) + vec3d_max_norm(lens->origin));
        if (!is_clear_of_cuts(cover->cuts, corner, stray)) {
            return false;
        }
        bounds->stray = fpki_max(bounds->stray, stray);
        bounds->least_w = fpki_min(bounds->least_w, plane3d_height(aim->w, corner));
        bounds->top = fpki_max(bounds->top, plane3d_height(aim->depth, corner));
        bounds->farthest = fpki_max(bounds->farthest, fpki_lens_distance(lens, corner));
    }
    const vec3d normal = fpki_piece_normal(face);
    const double facing =
        lens->perspective
            ? vec3d_dot(normal, vec3d_sub(lens->origin, face->corners[0])) / bounds->farthest
            : -vec3d_dot(normal, lens->direction);
    if (cover->face_count++ == 0) {
        cover->faces_eye = facing > 0;
    }
    const double slant = (cover->faces_eye ? facing : -facing) / vec3d_length(normal);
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
static bool cancel_edge(fpki_cover *cover, vec3d from, vec3d to) {
    for (fpki_border_edge *edge = cover->border; edge < cover->border + cover->edge_count; edge++) {
        if (fpki_same_point(edge->from, to) && fpki_same_point(edge->to, from)) {
            *edge = cover->border[--cover->edge_count];
            return true;
        }
    }
    return false;
}

static const fpki_border_edge *nearest_edge(const fpki_cover *cover) {
    const fpki_border_edge *nearest = cover->border;
    for (uint32_t i = 1; i < cover->edge_count; i++) {
        nearest = cover->border[i].distance < nearest->distance ? &cover->border[i] : nearest;
    }
    return nearest;
}

static bool add_face(fpki_cover *cover, const fpki_piece *face) {
    fpki_piece placed = {.count = 3};
    for (size_t i = 0; i < 3; i++) {
        placed.corners[i] = fpki_body_to_world(cover->body, face->corners[i]);
    }
    if (!take_in(cover, &placed)) {
        return false;
    }
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t next = fpki_next_corner(i, 3);
        if (!cancel_edge(cover, face->corners[i], face->corners[next])) {
            const double distance =
                distance_to_segment(fpki_aim_offset(cover->aim, placed.corners[i]),
                                    fpki_aim_offset(cover->aim, placed.corners[next]));
            cover->border[cover->edge_count++] =
                (fpki_border_edge){face->corners[i], face->corners[next], distance};
        }
    }
    return cover->edge_count > 0;
}

bool fpki_cover_start(fpki_cover *cover, const fpk_hit *pick, fpki_piece *face) {
    cover->face_count = cover->edge_count = 0;
    cover->bounds = (fpki_cover_bounds){.least_slant = 1, .least_w = INFINITY};
    return fpki_body_find_face(cover->body, pick, face) && add_face(cover, face);
}

bool fpki_cover_grow(fpki_cover *cover, fpki_piece *face) {
    const fpki_border_edge *edge = nearest_edge(cover);
    return cover->face_count < FPKI_COVER_FACES &&
           fpki_mesh_find_edge(cover->body->object->mesh, edge->to, edge->from, face) &&
           add_face(cover, face);
}

double fpki_cover_radius(const fpki_cover *cover) {
    const fpki_aim *aim = cover->aim;
    const double distance = nearest_edge(cover)->distance;
    const double pixel_rate = vec3d_sum_norm(aim->x.normal) + vec3d_sum_norm(aim->y.normal) +
                              distance * vec3d_sum_norm(aim->w.normal);
    return distance - cover->bounds.stray * pixel_rate / cover->bounds.least_w;
}

/* A point some way above the top is at least as far beyond the patch along its ray, and that times
 * the slant behind the plane of the face that it passed. */
plane3d fpki_cover_floor(const fpki_cover *cover) {
    const plane3d depth = cover->aim->depth;
    const plane3d beyond = {depth.normal, depth.offset - cover->bounds.top};
    plane3d floor = plane3d_scale(beyond, cover->bounds.least_slant / vec3d_length(depth.normal));
    floor.offset -= 2 * FPKI_DEPTH_TOLERANCE * cover->bounds.farthest + cover->bounds.stray;
    return floor;
}
