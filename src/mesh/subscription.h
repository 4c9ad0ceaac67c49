/* How a scene learns that a deformable mesh has changed, without asking every mesh. */
#ifndef FPK_MESH_SUBSCRIPTION_H
#define FPK_MESH_SUBSCRIPTION_H

#include "mesh/mesh.h"

typedef struct fpki_watch fpki_watch;

/* A scene's list of watches whose meshes were updated. */
typedef struct fpki_inbox {
    fpki_watch *first;
    fpki_atomic lock; /* several meshes may be updated at once */
} fpki_inbox;

/* One scene's interest in one mesh. The scene owns it. */
struct fpki_watch {
    fpki_inbox *inbox;
    fpki_watch *next_of_mesh;
    fpki_watch *next_in_inbox;
    uint32_t first_slot; /* of the scene's instances of the mesh */
    bool in_inbox;
};

/* The mesh's watch that reports to `inbox`, or NULL. */
fpki_watch *fpki_watch_find(fpk_mesh *mesh, const fpki_inbox *inbox);
void fpki_watch_attach(fpk_mesh *mesh, fpki_watch *watch);
void fpki_watch_detach(fpk_mesh *mesh, const fpki_watch *watch);

/* Puts each of the mesh's watches in its inbox. */
void fpki_watch_notify(fpk_mesh *mesh);

#endif
