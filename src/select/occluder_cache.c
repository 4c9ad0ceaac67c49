#include "select/occluder_cache.h"

#include "mesh/adjacency.h"

/* The face that was hit, in the world. */
static bool find_face(const fpki_stage *stage, const fpk_hit *blocker, fpki_piece *face) {
    fpki_body body;
    if (!fpki_body_make(stage, fpki_slot_of(blocker->object), &body) ||
        !fpki_body_find_face(&body, blocker, face)) {
        return false;
    }
    for (uint32_t i = 0; i < face->count; i++) {
        face->corners[i] = fpki_body_to_world(&body, face->corners[i]);
    }
    return true;
}

static double farthest_corner(const fpki_polygon *polygon) {
    double reach = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        reach = fpki_max(reach, vec3d_max_norm(polygon->corners[i]));
    }
    return reach;
}

static void clip_short_of(fpki_polygon *face, plane3d plane, double margin) {
    plane.offset -= margin * vec3d_length(plane.normal);
    (void)fpki_polygon_clip(face, &plane, 1, NULL);
}

/* Leaves the part in or just around the window that rays are sure to hit. Returns how far they may
 * stray there, in the world. */
static double keep_sure_part(const fpki_shadows *shadows, fpki_polygon *face) {
    const fpki_stage *stage = shadows->stage;
    const fpki_window around = {{shadows->window.min.x - 1, shadows->window.min.y - 1},
                                {shadows->window.max.x + 1, shadows->window.max.y + 1}};
    plane3d sides[4];
    fpki_window_sides(&around, &stage->lens, sides);
    (void)fpki_polygon_clip(face, sides, 4, NULL);
    const double stray =
        FPKI_RAY_ROUNDING * (farthest_corner(face) + vec3d_max_norm(stage->lens.origin));
    clip_short_of(face, stage->lens.near_plane, stray);
    clip_short_of(face, stage->lens.far_plane, stray);
    for (size_t i = 0; i < stage->query->clip_plane_count; i++) {
        clip_short_of(face, plane3d_from(stage->query->clip_planes[i]), stray);
    }
    return stray;
}

/* Adds the side that keeps what is more than `stray` to the left of the edge from a to b on the
 * screen, unless it keeps the whole window. False if the shadow has no room for it. */
static bool add_side(const fpki_shadows *shadows, vec2d a, vec2d b, double stray,
                     fpki_shadow *shadow) {
    const fpki_lens *lens = &shadows->stage->lens;
    const vec2d inwards = {a.y - b.y, b.x - a.x};
    const plane3d across = plane3d_along(plane3d_scale(lens->x, inwards.x), lens->y, inwards.y);
    const double at_edge = inwards.x * a.x + inwards.y * a.y;
    const double margin = stray * vec3d_length(plane3d_along(across, lens->w, -at_edge).normal);
    double least = INFINITY;
    for (uint32_t i = 0; i < 4; i++) {
        const vec2d corner = fpki_window_corner(&shadows->window, i);
        least = fpki_min(least, inwards.x * corner.x + inwards.y * corner.y);
    }
    if (least >= at_edge + margin) {
        return true;
    }
    if (shadow->count == FPKI_SHADOW_PLANES) {
        return false;
    }
    shadow->planes[shadow->count++] = plane3d_along(across, lens->w, -at_edge - margin);
    return true;
}

static bool add_sides(const fpki_shadows *shadows, const fpki_piece *piece, fpki_shadow *shadow) {
    const fpki_lens *lens = &shadows->stage->lens;
    fpki_polygon face;
    fpki_polygon_set(&face, piece);
    const double stray =
        keep_sure_part(shadows, &face) / fpki_polygon_heights(&face, lens->w, NULL).low;
    vec2d pixels[FPKI_MAX_CORNERS];
    double area = 0;
    for (uint32_t i = 0; i < face.count; i++) {
        pixels[i] = fpki_lens_project(lens, face.corners[i]);
        area += i >= 2 ? vec2d_turn(pixels[0], pixels[i - 1], pixels[i]) : 0;
    }
    bool fits = fabs(area) > 0 && stray > 0;
    for (uint32_t i = 0; i < face.count && fits; i++) {
        const uint32_t next = fpki_next_corner(i, face.count);
        fits = add_side(shadows, pixels[area > 0 ? i : next], pixels[area > 0 ? next : i], stray,
                        shadow);
    }
    return fits;
}

/* A height that is no less than a point's distance along its ray, anywhere in the window. */
static plane3d distance_bound(const fpki_shadows *shadows) {
    const fpki_lens *lens = &shadows->stage->lens;
    if (!lens->perspective) {
        return plane3d_scale(lens->near_plane,
                             1 / vec3d_dot(lens->near_plane.normal, lens->direction));
    }
    double least_climb = INFINITY;
    for (uint32_t i = 0; i < 4; i++) {
        const fpki_sightline line =
            fpki_lens_sightline(lens, fpki_window_corner(&shadows->window, i));
        least_climb = fpki_min(least_climb, vec3d_dot(lens->w.normal, line.direction));
    }
    return plane3d_scale(lens->w, 1 / least_climb);
}

/* The shadow's planes for an object of that reach. */
static plane3d plane_for(const fpki_shadow *shadow, uint32_t i, double reach) {
    plane3d plane = shadow->planes[i];
    plane.offset -= i == 0 ? 2 * FPKI_REACH_TOLERANCE * reach : 0;
    return plane;
}

static void remember(fpki_shadows *shadows, const fpki_shadow *shadow) {
    const double reach = shadows->stage->scene->trees[FPKI_PLAIN].tree.reach;
    fpki_shadow *item = &shadows->items[shadows->next];
    item->count = shadow->count;
    item->local_slot = FPKI_NONE;
    for (uint32_t i = 0; i < shadow->count; i++) {
        item->planes[i] = shadow->planes[i];
        item->world[i] = fpki_sieve_make(plane_for(shadow, i, 4 * reach));
    }
    shadows->next = shadows->next + 1 < FPKI_SHADOW_COUNT ? shadows->next + 1 : shadows->kept;
    shadows->count += shadows->count < FPKI_SHADOW_COUNT;
}

void fpki_shadows_add(fpki_shadows *shadows, const fpk_hit *blocker) {
    const fpki_stage *stage = shadows->stage;
    fpki_piece face;
    fpki_shadow shadow;
    shadow.count = 1;

    if (!find_face(stage, blocker, &face) || !add_sides(shadows, &face, &shadow)) {
        return;
    }
    const fpki_lens *lens = &stage->lens;
    const vec3d normal = vec3d_unit(fpki_piece_normal(&face));
    const vec3d sight =
        lens->perspective ? vec3d_sub(face.corners[0], lens->origin) : lens->direction;
    const plane3d behind = plane3d_scale((plane3d){normal, -vec3d_dot(normal, face.corners[0])},
                                         vec3d_dot(normal, sight) > 0 ? 1 : -1);
    shadow.planes[0] = plane3d_along(behind, distance_bound(shadows), -2 * FPKI_DEPTH_TOLERANCE);
    shadow.planes[0].offset -= FPKI_RAY_ROUNDING * vec3d_max_norm(vec3d_from(blocker->position));
    remember(shadows, &shadow);
}

void fpki_shadows_add_floor(fpki_shadows *shadows, plane3d floor) {
    shadows->count = shadows->next = 0;
    remember(shadows, &(fpki_shadow){.count = 1, .planes = {floor}});
    shadows->kept = 1;
}

bool fpki_shadows_hide(const fpki_shadows *shadows, vec3d point, double reach) {
    for (const fpki_shadow *shadow = shadows->items; shadow < shadows->items + shadows->count;
         shadow++) {
        uint32_t i = 0;
        while (i < shadow->count && plane3d_height(plane_for(shadow, i, reach), point) > 0) {
            i++;
        }
        if (i == shadow->count) {
            return true;
        }
    }
    return false;
}

static const fpki_sieve *sieves_for(fpki_shadow *shadow, const fpki_body *body) {
    if (body == NULL) {
        return shadow->world;
    }
    if (shadow->local_slot != body->slot) {
        shadow->local_slot = body->slot;
        const double reach = fpki_body_reach(body);
        for (uint32_t i = 0; i < shadow->count; i++) {
            shadow->local[i] = fpki_sieve_make(fpki_body_plane(body, plane_for(shadow, i, reach)));
        }
    }
    return shadow->local;
}

uint32_t fpki_shadows_sift(fpki_shadows *shadows, const fpki_body *body, const fpki_node *node,
                           uint32_t lanes) {
    for (uint32_t item = 0; item < shadows->count && lanes != 0; item++) {
        const fpki_sieve *sieves = sieves_for(&shadows->items[item], body);
        uint32_t hidden = lanes;
        for (uint32_t i = 0; i < shadows->items[item].count && hidden != 0; i++) {
            hidden &= f32x8_lt(f32x8_splat(0), fpki_sieve_lowest(&sieves[i], node));
        }
        lanes &= ~hidden;
    }
    return lanes;
}
