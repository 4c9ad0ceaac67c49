/* Intersections: each edge against each other edge, each facet, each round shape and each cap. */
#include "snap_features.h"

#include "support/oracle_intersect.h"

/* Things surely meet within the first distance, and may within the second. */
#define SURELY 1e-9L
#define MAYBE_WITHIN 2e-5L
/* The sines of the angles below which they surely run along each other, and may. */
#define PARALLEL 0.9e-3L
#define MAYBE_PARALLEL 1.1e-3L

typedef struct meeting {
    feature_list *list;
    feature edge;
    const tracked_object *other;
} meeting;

static void add_meeting(const meeting *at, vec3l point, bool certain) {
    feature like = at->edge;
    half_space planes[3];
    const size_t count = section_half_spaces(at->list->test, at->other, planes);
    facet kept = {.corners = {point}, .count = 1};
    if (clip_facet(&kept, planes, count, -MAYBE_WITHIN)) {
        like.certain = like.certain && certain && clip_facet(&kept, planes, count, -SURELY);
        add_point_feature(at->list, like, FPK_SNAP_INTERSECTION, point);
    }
}

static void meet_edge(const meeting *at, const feature *other) {
    const vec3l a = at->edge.a, b = at->edge.b;
    const vec3l way = vec3l_sub(b, a), other_way = vec3l_sub(other->b, other->a);
    const vec3l normal = vec3l_cross(way, other_way);
    const real volume = vec3l_dot(vec3l_sub(other->a, a), normal);
    if (volume * volume > MAYBE_WITHIN * MAYBE_WITHIN * vec3l_dot(normal, normal)) {
        return;
    }
    const real sine = vec3l_length(normal) / vec3l_length(way) / vec3l_length(other_way);
    const vec3l sideways = vec3l_cross(other_way, normal);
    const real share = vec3l_dot(vec3l_sub(other->a, a), sideways) / vec3l_dot(way, sideways);
    const vec3l point = vec3l_along(a, way, fminl(fmaxl(share, 0), 1));
    const real gap = gap_to_segment(point, other->a, other->b);
    if (sine > PARALLEL && gap < MAYBE_WITHIN) {
        add_meeting(at, point, other->certain && sine > MAYBE_PARALLEL && gap < SURELY);
    }
}

static real gap_to_facet(const facet *face, vec3l normal, vec3l point) {
    real gap = INFINITY;
    bool is_over = true;
    for (size_t i = 0; i < face->count; i++) {
        const vec3l a = face->corners[i], b = face->corners[(i + 1) % face->count];
        is_over &= vec3l_dot(vec3l_cross(vec3l_sub(b, a), vec3l_sub(point, a)), normal) > 0;
        gap = fminl(gap, gap_to_segment(point, a, b));
    }
    return is_over ? fabsl(vec3l_dot(normal, vec3l_sub(point, face->corners[0]))) : gap;
}

static void meet_facet(const meeting *at, const facet *face) {
    const vec3l *c = face->corners;
    const vec3l normal = vec3l_unit(vec3l_cross(vec3l_sub(c[1], c[0]), vec3l_sub(c[2], c[0])));
    const vec3l way = vec3l_sub(at->edge.b, at->edge.a);
    const real from = vec3l_dot(normal, vec3l_sub(at->edge.a, c[0]));
    const real to = vec3l_dot(normal, vec3l_sub(at->edge.b, c[0]));
    const real sine = fabsl(from - to) / vec3l_length(way);
    const real nearer = fminl(fabsl(from), fabsl(to));
    if (!(sine > PARALLEL) || (from * to > 0 && nearer > MAYBE_WITHIN) ||
        (at->other == at->edge.object && nearer < MAYBE_WITHIN)) {
        return;
    }
    const vec3l point = vec3l_along(at->edge.a, way, fminl(fmaxl(from / (from - to), 0), 1));
    const real gap = gap_to_facet(face, normal, point);
    if (gap < MAYBE_WITHIN) {
        add_meeting(at, point,
                    face->passes_culling == YES && sine > MAYBE_PARALLEL && gap < SURELY);
    }
}

/* Takes a crossing of a round shape or of a cap. */
static void meet_crossing(void *context, const intersection *found) {
    const meeting *at = context;
    const scenario *test = at->list->test;
    const vec3l point = vec3l_along(at->edge.a, vec3l_sub(at->edge.b, at->edge.a),
                                    (found->t_low + found->t_high) / 2);
    const bool culls = test->query.cull_back_faces && !at->other->desc.two_sided;
    const real facing = culls ? vec3l_dot(found->normal, towards_eye(test, point)) : 1;
    const real margin = MAYBE_WITHIN / vec3l_distance(at->edge.a, at->edge.b);
    if (fabsl(found->t_low - 0.5L) < 0.5L + margin && facing > -1e-3L &&
        scenario_accepts(test, at->other, found->primitive)) {
        add_meeting(at, point,
                    found->certain && facing > 1e-3L && fabsl(found->t_low - 0.5L) < 0.5L - margin);
    }
}

static void meet_object(meeting at, const faceted_object *shape, const mesh_facts *facts) {
    const scenario *test = at.list->test;
    const vec3l way = vec3l_sub(at.edge.b, at.edge.a);
    const fpk_ray ray = fpk_ray_make(to_vec3(at.edge.a), to_vec3(way));
    at.other = shape->object;
    if (shape->round && at.other != at.edge.object) {
        find_intersections(at.other, &ray, meet_crossing, &at);
    }
    for (size_t i = 0; i < shape->count && !shape->round && corners_of(at.other) == 3; i++) {
        if (shape->facets[i].passes_culling != NO &&
            scenario_accepts(test, at.other, (uint32_t)i)) {
            meet_facet(&at, &shape->facets[i]);
        }
    }
    const bool meets_caps = has_caps(test, at.other, facts) && at.other != at.edge.object;
    for (uint32_t i = 0; meets_caps && i < test->query.clip_plane_count; i++) {
        if (fabsl(vec3l_dot(to_vec3l(test->planes[i].normal), vec3l_unit(way))) > 1e-6L) {
            find_cap(at.other, &ray, test->planes, i, meet_crossing, &at);
        }
    }
}

void add_intersections(feature_list *list, const faceted_object *shapes, size_t shape_count,
                       const mesh_facts *facts) {
    const size_t count = list->count;
    for (size_t i = 0; i < count; i++) {
        meeting at = {list, list->items[i], NULL};
        if (at.edge.kind != FPK_SNAP_EDGE || at.edge.is_sample) {
            continue;
        }
        for (const faceted_object *shape = shapes; shape < shapes + shape_count; shape++) {
            if (gap_to_segment(shape->center, at.edge.a, at.edge.b) < 1.1L * shape->radius) {
                meet_object(at, shape, facts);
            }
        }
        for (size_t n = 0; n < count; n++) {
            if (list->items[n].kind == FPK_SNAP_EDGE &&
                (!list->items[n].on_cap || list->items[n].object != at.edge.object)) {
                /* The outline of a cap surely meets the edge, but may be the one to name it. */
                feature other = list->items[n];
                other.certain &= !other.on_cap;
                at.other = other.object;
                meet_edge(&at, &other);
            }
        }
    }
}
