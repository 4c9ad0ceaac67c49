/* Touching and enclosed, on real geometry. Each comes down to finding one witness: a bit of the
 * body inside the volume, or a bit outside it. */
#ifndef FPK_SELECT_REGION_TEST_H
#define FPK_SELECT_REGION_TEST_H

#include "mesh/adjacency.h"
#include "select/region_volume.h"

enum { FPKI_WITNESS_MESHES = 16, FPKI_WITNESS_NODES = 2 };

/* Vertices that have settled instances of a mesh. A search goes for the part that sticks out
 * furthest, so they lie around the mesh's hull, and settle most other instances too. */
typedef struct fpki_witness_list {
    const fpk_mesh *mesh;
    uint32_t count;                       /* ever added; the oldest make way */
    fpki_node points[FPKI_WITNESS_NODES]; /* the first fills the lanes that have no other */
} fpki_witness_list;

typedef struct fpki_witnesses {
    fpki_witness_list lists[FPKI_WITNESS_MESHES];
} fpki_witnesses;

FPKI_INLINE uint32_t fpki_witness_place(const fpk_mesh *mesh) {
    return fpki_mesh_hash(mesh) % FPKI_WITNESS_MESHES;
}

void fpki_witnesses_start(fpki_witnesses *witnesses);

/* These take the volume in the body's space. What is culled or sectioned off does not count. */
bool fpki_body_touches(const fpki_body *body, const fpki_volume *volume, fpki_witnesses *witnesses);
bool fpki_body_is_enclosed(const fpki_body *body, const fpki_volume *volume,
                           fpki_witnesses *witnesses);

#endif
