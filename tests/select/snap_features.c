#include "snap_features.h"

#include "support/allocator.h"
#include "support/check.h"

#include <stdlib.h>

#define EXACT 1e-10L
#define FLAT_ANGLE 1e-3F

void add_feature(feature_list *list, feature added) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        feature *grown = realloc(list->items, list->capacity * sizeof *grown);
        if (grown == NULL) {
            fail("the oracle ran out of memory");
        }
        list->items = grown;
    }
    list->items[list->count++] = added;
}

void add_point_feature(feature_list *list, feature like, fpk_snap_kind kind, vec3l point) {
    like.kind = kind;
    like.a = like.b = point;
    add_feature(list, like);
}

real gap_to_segment(vec3l point, vec3l a, vec3l b) {
    const vec3l way = vec3l_sub(b, a);
    const real along = vec3l_dot(vec3l_sub(point, a), way);
    if (along <= 0 || along >= vec3l_dot(way, way)) {
        return vec3l_distance(point, along <= 0 ? a : b);
    }
    return vec3l_length(vec3l_cross(vec3l_sub(point, a), way)) / vec3l_length(way);
}

/* Moves `end` to `far` if the piece from `near` carries the run straight on. */
static bool extend_run(vec3l start, vec3l *end, vec3l near, vec3l far) {
    const bool extends = gap_to_segment(near, start, *end) < EXACT &&
                         gap_to_segment(*end, start, far) < EXACT &&
                         vec3l_distance(*end, far) > EXACT;
    *end = extends ? far : *end;
    return extends;
}

feature straight_run_of(const feature_list *list, size_t first, feature edge) {
    for (bool grows = true; grows;) {
        grows = false;
        for (size_t i = first; i < list->count; i++) {
            const feature *piece = &list->items[i];
            grows |= extend_run(edge.a, &edge.b, piece->a, piece->b) ||
                     extend_run(edge.a, &edge.b, piece->b, piece->a) ||
                     extend_run(edge.b, &edge.a, piece->a, piece->b) ||
                     extend_run(edge.b, &edge.a, piece->b, piece->a);
        }
    }
    return edge;
}

/* ---- Edges, in object space. */

static vec3l corner_of(const geometry *mesh, size_t index, size_t step) {
    return to_vec3l(geometry_corner(mesh, index / 3, (index + step) % 3));
}

static vec3l towards_apex(const geometry *mesh, size_t index) {
    const vec3l edge = vec3l_sub(corner_of(mesh, index, 1), corner_of(mesh, index, 0));
    const vec3l apex = vec3l_sub(corner_of(mesh, index, 2), corner_of(mesh, index, 0));
    return vec3l_unit(vec3l_cross(vec3l_cross(edge, apex), edge));
}

/* Whether another triangle has that part of the edge, and bends by less than the angle. */
static bool is_smooth(const geometry *mesh, size_t index, vec3l a, vec3l b, float angle) {
    for (size_t other = 0; other < 3 * geometry_primitive_count(mesh); other++) {
        const vec3l from = corner_of(mesh, other, 0), to = corner_of(mesh, other, 1);
        if (other != index && gap_to_segment(a, from, to) < EXACT &&
            gap_to_segment(b, from, to) < EXACT &&
            -vec3l_dot(towards_apex(mesh, index), towards_apex(mesh, other)) > cosl(angle)) {
            return true;
        }
    }
    return false;
}

/* The first of the mesh's vertices on the way from a to b. */
static vec3l next_vertex(const geometry *mesh, vec3l a, vec3l b) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const vec3l vertex = to_vec3l(mesh->vertices[i]);
        b = gap_to_segment(vertex, a, b) < EXACT && vec3l_distance(vertex, a) > EXACT ? vertex : b;
    }
    return b;
}

static void add_sharp_parts(feature_list *list, feature edge, size_t index, float angle) {
    const geometry *mesh = edge.object->geometry;
    const vec3l end = corner_of(mesh, index, 1);
    for (vec3l a = corner_of(mesh, index, 0); vec3l_distance(a, end) > EXACT;) {
        const vec3l b = next_vertex(mesh, a, end);
        if (!is_smooth(mesh, index, a, b, angle)) {
            edge.a = matrix_point(&edge.object->transform, a);
            edge.b = matrix_point(&edge.object->transform, b);
            add_feature(list, edge);
        }
        a = b;
    }
}

void add_edges(feature_list *list, const faceted_object *shape, float crease_angle) {
    for (const facet *face = shape->facets; face < shape->facets + shape->count; face++) {
        for (size_t i = 0; i < (face->count < 3 ? face->count - 1 : face->count); i++) {
            const feature edge = {.a = face->corners[i],
                                  .b = face->corners[(i + 1) % face->count],
                                  .object = shape->object,
                                  .kind = FPK_SNAP_EDGE,
                                  .primitive = face->primitive,
                                  .may_be_short = face->count == 3 && crease_angle == 0};
            if (face->count == 3 && shape->object->geometry != NULL) {
                add_sharp_parts(list, edge, (size_t)3 * face->primitive + i,
                                crease_angle > 0 ? crease_angle : FLAT_ANGLE);
            } else {
                add_feature(list, edge);
            }
        }
    }
}

/* ---- What the query leaves of them. */

static tristate facet_counts(const scenario *test, const faceted_object *shape,
                             uint32_t primitive) {
    return scenario_accepts(test, shape->object, primitive)
               ? shape->facets[primitive].passes_culling
               : NO;
}

static void add_edge_features(feature_list *list, const faceted_object *shape,
                              const feature_list *edges, bool has_creases) {
    for (size_t i = 0; i < edges->count; i++) {
        feature edge = edges->items[i];
        const tristate counts = facet_counts(list->test, shape, edge.primitive);
        if (counts == NO) {
            continue;
        }
        edge.certain = counts == YES;
        add_feature(list, edge);
        const feature run = has_creases ? straight_run_of(edges, 0, edge) : edge;
        const vec3l points[3] = {vec3l_scale(vec3l_add(run.a, run.b), 0.5L), run.a, run.b};
        for (size_t n = 0; n < (has_creases ? 3U : 1U); n++) {
            const real gap = gap_to_segment(points[n], edge.a, edge.b);
            if (gap < 1e-5L) {
                edge.certain = counts == YES && gap < EXACT;
                add_point_feature(list, edge, n == 0 ? FPK_SNAP_MIDPOINT : FPK_SNAP_VERTEX,
                                  points[n]);
            }
        }
    }
}

static void add_all_vertices(feature_list *list, const faceted_object *shape) {
    for (const facet *face = shape->facets; face < shape->facets + shape->count; face++) {
        const tristate counts = facet_counts(list->test, shape, face->primitive);
        const feature like = {
            .object = shape->object, .primitive = face->primitive, .certain = counts == YES};
        for (size_t i = 0; i < face->count && counts != NO; i++) {
            add_point_feature(list, like, FPK_SNAP_VERTEX, face->corners[i]);
        }
    }
}

bool has_caps(const scenario *test, const tracked_object *object, const mesh_facts *facts) {
    return test->query.cap_sections && object->desc.priority == 0 &&
           (object->geometry == NULL || facts[object->geometry - test->shapes].is_solid);
}

static void add_object_features(feature_list *list, const faceted_object *shape,
                                const mesh_facts *facts) {
    const geometry *mesh = shape->object->geometry;
    const float angle = mesh != NULL ? facts[mesh - list->test->shapes].crease_angle : 0;
    const bool has_creases = angle > 0 && corners_of(shape->object) > 1;
    feature_list edges = {.test = list->test};
    if (!shape->round) {
        add_edges(&edges, shape, angle);
        add_edge_features(list, shape, &edges, has_creases);
    }
    if (!shape->round && !has_creases) {
        add_all_vertices(list, shape);
    }
    if (has_caps(list->test, shape->object, facts)) {
        add_cap_features(list, shape, &edges);
    }
    free(edges.items);
}

feature_list list_features(const scenario *test, const mesh_facts *facts) {
    feature_list list = {.test = test};
    faceted_object *shapes = test_array(test->world.count, sizeof *shapes);
    size_t count = 0;
    for (size_t i = 0; i < test->world.count; i++) {
        const tracked_object *object = &test->world.objects[i];
        if (!scenario_filters_out(test, object) &&
            (test->query.blocking_layers >> object->desc.layer & 1) == 0) {
            shapes[count] = tessellate(test, object);
            add_object_features(&list, &shapes[count++], facts);
        }
    }
    add_intersections(&list, shapes, count, facts);
    for (size_t i = 0; i < count; i++) {
        free(shapes[i].facets);
    }
    free(shapes);
    return list;
}
