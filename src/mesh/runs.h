/* The builder's input for a mesh. Each reference stands for a run: one primitive, or two
 * consecutive ones that lie together, such as a quad's triangles. The builder then has fewer
 * references to sort, and never parts a pair. */
#ifndef FPK_MESH_RUNS_H
#define FPK_MESH_RUNS_H

#include "bvh/prim_ref.h"
#include "mesh/source.h"

/* A run's ID is its first primitive times this, plus its length, less 1. */
enum { FPKI_MAX_RUN_LENGTH = 2 };

FPKI_INLINE uint32_t fpki_run_first(const fpki_prim_ref *run) {
    return run->id / FPKI_MAX_RUN_LENGTH;
}

FPKI_INLINE uint32_t fpki_run_length(const fpki_prim_ref *run) {
    return run->id % FPKI_MAX_RUN_LENGTH + 1;
}

typedef struct fpki_run_list {
    fpki_prim_ref *runs; /* with room for one for each primitive */
    uint32_t count;
    uint32_t
        primitive_count; /* in the runs, which leave out those with a corner that is not finite */
} fpki_run_list;

/* Fills in the list, or returns the error for a bad index or too large a coordinate. */
fpk_status fpki_find_runs(const fpki_mesh_source *source, const fpk_jobs *jobs,
                          fpki_run_list *list);

#endif
