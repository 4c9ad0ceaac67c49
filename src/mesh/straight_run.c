#include "mesh/straight_run.h"

#include "bvh/segment_probe.h"
#include "mesh/edge_traversal.h"
#include "mesh/feature_edges.h"

/* A joint that bends by more radians than this is a corner, however short its pieces. */
#define MAX_BEND 0.03

typedef struct run_walk {
    fpki_segment_probe probe;
    const fpk_mesh *mesh;
    const fpki_section *section;
    double tolerance;
    fpki_segment run;  /* which grows at b */
    fpki_segment last; /* the piece that ends there */
    fpki_segment next; /* the piece that goes furthest past it */
    double advance;    /* by how much */
    vec3d area;        /* twice the vector area between the pieces and the run's line */
} run_walk;

/* Returns how far a piece goes straight on past the run's end, and turns it that way. */
static double advance_of(const run_walk *walk, fpki_segment *piece) {
    const vec3d last = fpki_segment_vector(walk->last);
    if (vec3d_dot(fpki_segment_vector(*piece), last) < 0) {
        *piece = (fpki_segment){piece->b, piece->a};
    }
    if (!fpki_segment_is_within(*piece, walk->run.b, walk->tolerance)) {
        return 0;
    }
    const vec3d next = fpki_segment_vector(*piece);
    const double last_length = vec3d_length(last);
    const double next_length = vec3d_length(next);
    const double max_cross = fpki_min(walk->tolerance * (last_length + next_length),
                                      MAX_BEND * last_length * next_length);
    if (!(vec3d_length(vec3d_cross(last, next)) <= max_cross)) {
        return 0;
    }
    return vec3d_dot(vec3d_sub(piece->b, walk->run.b),
                     vec3d_normalize(fpki_segment_vector(walk->run)));
}

static void try_piece(run_walk *walk, fpki_segment piece) {
    const double advance = advance_of(walk, &piece);
    if (advance > walk->advance) {
        walk->advance = advance;
        walk->next = piece;
    }
}

static float try_feature_edges(void *data, const fpki_primitive *primitive, uint32_t edges,
                               float limit) {
    run_walk *walk = data;
    for (; edges != 0; edges &= edges - 1) {
        const uint32_t corner = fpki_lowest_bit(edges);
        fpki_segment piece = fpki_primitive_edge(primitive, corner);
        if (advance_of(walk, &piece) > walk->advance) {
            double done = 0;
            while (fpki_next_feature_piece(walk->mesh, primitive, corner, &done, &piece)) {
                try_piece(walk, piece);
            }
        }
    }
    return limit;
}

static float try_cut(void *data, const fpki_primitive *triangle, float limit) {
    run_walk *walk = data;
    fpki_segment cut;
    if (fpki_section_cut_face(walk->section, triangle, &cut)) {
        try_piece(walk, cut);
    }
    return limit;
}

static bool find_next_piece(run_walk *walk) {
    const fpki_primitive_filter all = {0};
    walk->advance = walk->tolerance;
    walk->probe =
        fpki_segment_probe_make((fpki_segment){walk->run.b, walk->run.b}, walk->tolerance);
    if (walk->section != NULL) {
        (void)fpki_mesh_traverse_primitives(walk->mesh, all, FPKI_UNORDERED, INFINITY,
                                            fpki_segment_probe_test, try_cut, walk);
    } else {
        (void)fpki_mesh_traverse_edges(walk->mesh, all, FPKI_UNORDERED, INFINITY,
                                       fpki_segment_probe_test, try_feature_edges, walk);
    }
    return walk->advance > walk->tolerance;
}

/* Returns false on a curve: where the pieces' mean distance from the line passes the tolerance. */
static bool extend(run_walk *walk, fpki_segment last) {
    for (walk->last = last; find_next_piece(walk); walk->last = walk->next) {
        const vec3d before = fpki_segment_vector(walk->run);
        walk->run.b = walk->next.b;
        const vec3d after = fpki_segment_vector(walk->run);
        walk->area = vec3d_add(walk->area, vec3d_cross(before, after));
        if (vec3d_length(walk->area) > 2 * walk->tolerance * vec3d_length(after)) {
            return false;
        }
    }
    return true;
}

fpki_segment fpki_find_straight_run(const fpk_mesh *mesh, const fpki_section *section,
                                    fpki_segment piece) {
    run_walk walk = {
        .mesh = mesh, .section = section, .tolerance = fpki_run_tolerance(mesh), .run = piece};
    if (vec3d_equal(piece.a, piece.b) || !extend(&walk, piece)) {
        return piece;
    }
    walk.run = (fpki_segment){walk.run.b, walk.run.a};
    walk.area = vec3d_scale(walk.area, -1);
    return extend(&walk, (fpki_segment){piece.b, piece.a}) ? walk.run : piece;
}
