#include "mesh/feature_edges.h"

#include "bvh/segment_probe.h"
#include "math/interval.h"
#include "mesh/adjacency.h"
#include "mesh/edge_marks.h"
#include "mesh/lookup.h"
#include "mesh/traverse.h"

/* Edges this close, as a fraction of their largest coordinate, coincide. It spans a sliver. */
#define GAP_TOLERANCE (2 * FPKI_SLIVER_HEIGHT)
/* So do edges that close for the mesh's largest coordinate, since a text file's decimals round all
 * vertices alike, but only up to this fraction of the triangle's height. */
#define MAX_GAP_PER_HEIGHT 0x1p-10
/* Faces whose directions from an edge are closer than this lie on each other. */
#define COINCIDENT_CHORD 1e-3

/* How a triangle leaves one of its edges. */
typedef struct wing {
    vec3d direction; /* of unit length, at right angles to the edge */
    double height;
    double tilt; /* the angle by which the vertices' rounding may have turned it */
} wing;

typedef struct edge_search {
    fpki_segment_probe probe;
    const fpk_mesh *mesh;
    uint32_t id;
    fpki_segment edge;
    wing own;
    double tolerance, fraction_tolerance;
    bool has_folded_twin;
    /* Fractions of the edge: where the probe starts, up to where a neighbour that begins there
     * continues the surface, and where the next one begins. */
    double from, covered, next;
} edge_search;

static bool find_wing(const fpki_primitive *triangle, uint32_t corner, wing *found) {
    fpk_vec3 normal;
    if (!fpki_crease_normal(triangle, &normal)) {
        return false;
    }
    const fpki_segment edge = fpki_primitive_edge(triangle, corner);
    const vec3d apex = triangle->corners[(corner + 2) % 3];
    const vec3d direction =
        vec3d_normalize(vec3d_cross(fpki_primitive_normal(triangle), fpki_segment_vector(edge)));
    const double height = vec3d_dot(direction, vec3d_sub(apex, edge.a));
    const double max_abs_coord = fpki_max(fpki_segment_max_abs_coord(edge), vec3d_max_norm(apex));
    *found = (wing){direction, height, FPKI_VERTEX_ROUNDING * max_abs_coord / height};
    return true;
}

/* The last addend covers the float normals by which marks are removed. */
static bool continues_surface(const edge_search *search, wing other) {
    const double tilt = fpki_min(search->own.tilt + other.tilt, FPKI_MAX_ROUNDING_ANGLE);
    return vec3d_length(vec3d_add(search->own.direction, other.direction)) <=
           search->mesh->crease_chord + tilt + 0x1p-20;
}

static bool is_smooth_twin(const fpki_primitive *other, void *context) {
    edge_search *search = context;
    const uint32_t corner = fpki_find_corner_of_edge(other, search->edge.b, search->edge.a);
    wing twin;
    if (corner == 3 || !find_wing(other, corner, &twin)) {
        return false;
    }
    search->has_folded_twin |=
        !fpki_points_are_within(twin.direction, search->own.direction, COINCIDENT_CHORD);
    return continues_surface(search, twin);
}

/* Finds the fractions between which another edge runs along the searched one. */
static bool find_overlap(const edge_search *search, fpki_segment other, fpki_interval *overlap) {
    const double at_a = fpki_segment_fraction(search->edge, other.a);
    const double at_b = fpki_segment_fraction(search->edge, other.b);
    *overlap =
        (fpki_interval){fpki_max(fpki_min(at_a, at_b), 0), fpki_min(fpki_max(at_a, at_b), 1)};
    const double tolerance = search->tolerance;
    return overlap->high - overlap->low > search->fraction_tolerance &&
           overlap->high > search->from + search->fraction_tolerance &&
           fpki_segment_is_within(other, fpki_segment_point(search->edge, overlap->low),
                                  tolerance) &&
           fpki_segment_is_within(other, fpki_segment_point(search->edge, overlap->high),
                                  tolerance);
}

static float note_neighbour(void *data, const fpki_primitive *other, float limit) {
    (void)limit;
    edge_search *search = data;
    const double start = search->from + search->fraction_tolerance;
    for (uint32_t corner = 0; corner < 3 && other->id != search->id; corner++) {
        fpki_interval overlap;
        wing neighbour;
        if (find_overlap(search, fpki_primitive_edge(other, corner), &overlap) &&
            find_wing(other, corner, &neighbour) && continues_surface(search, neighbour)) {
            search->next = fpki_min(search->next, overlap.low);
            search->covered = fpki_max(search->covered, overlap.low <= start ? overlap.high : 0);
        }
    }
    return (float)((fpki_max(search->next, start) - search->from) / (1 - search->from)) +
           FLT_EPSILON;
}

static void search_from(edge_search *search, double from) {
    search->from = search->covered = from;
    search->next = 1;
    search->probe = fpki_segment_probe_make(
        (fpki_segment){fpki_segment_point(search->edge, from), search->edge.b}, search->tolerance);
    (void)fpki_mesh_traverse_primitives(search->mesh, (fpki_primitive_filter){0},
                                        FPKI_NEAREST_FIRST, INFINITY, fpki_segment_probe_test,
                                        note_neighbour, search);
}

/* Returns the fractions of the next part that no neighbour continues, which are equal if there is
 * none. */
static FPKI_NOINLINE fpki_interval next_uncovered(edge_search *search, double from) {
    search->tolerance = fpki_max(GAP_TOLERANCE * fpki_segment_max_abs_coord(search->edge),
                                 fpki_min(GAP_TOLERANCE * search->mesh->local_bounds.max_abs_coord,
                                          MAX_GAP_PER_HEIGHT * search->own.height));
    search->fraction_tolerance =
        fpki_min(search->tolerance / vec3d_length(fpki_segment_vector(search->edge)), 0.25);
    while (from < 1 - search->fraction_tolerance) {
        search_from(search, from);
        if (search->covered == from) {
            return (fpki_interval){from, search->next};
        }
        from = search->covered;
    }
    return (fpki_interval){1, 1};
}

bool fpki_next_feature_piece(const fpk_mesh *mesh, const fpki_primitive *primitive, uint32_t corner,
                             double *done, fpki_segment *piece) {
    const double from = *done;
    *done = 1;
    *piece = fpki_primitive_edge(primitive, corner);
    if (from >= 1 || primitive->count < 3) {
        return from < 1;
    }
    edge_search search = {.mesh = mesh, .id = primitive->id, .edge = *piece};
    if (!fpki_edge_may_be_feature(mesh, primitive, corner) ||
        !find_wing(primitive, corner, &search.own) ||
        (from == 0 &&
         fpki_mesh_any_around_edge(mesh, piece->a, piece->b, is_smooth_twin, &search))) {
        return false;
    }
    if (search.has_folded_twin) {
        return true;
    }
    const fpki_interval part = next_uncovered(&search, from);
    *done = part.high;
    *piece = (fpki_segment){fpki_segment_point(search.edge, part.low),
                            fpki_segment_point(search.edge, part.high)};
    return part.low < part.high;
}

bool fpki_edge_counts_at(const fpk_mesh *mesh, const fpki_primitive *primitive, uint32_t corner,
                         vec3d point) {
    if (!fpki_mesh_has_creases(mesh)) {
        return primitive->count != 3 || !fpki_edge_is_flat(mesh, primitive, corner);
    }
    const double tolerance =
        GAP_TOLERANCE * fpki_segment_max_abs_coord(fpki_primitive_edge(primitive, corner));
    fpki_segment piece;
    for (double done = 0; fpki_next_feature_piece(mesh, primitive, corner, &done, &piece);) {
        if (fpki_segment_is_within(piece, point, tolerance)) {
            return true;
        }
    }
    return false;
}
