/* How a scene learns that a deformable mesh has changed, without asking every mesh. */
#ifndef FPK_MESH_SUBSCRIPTION_H
#define FPK_MESH_SUBSCRIPTION_H

#include "mesh/mesh.h"

typedef struct fpki_subscription fpki_subscription;

/* A scene's list of watches whose meshes were updated. */
typedef struct fpki_update_queue {
    fpki_subscription *first;
    fpki_atomic lock; /* several meshes may be updated at once */
} fpki_update_queue;

/* One scene's interest in one mesh. The scene owns it. */
struct fpki_subscription {
    fpki_update_queue *updates;
    fpki_subscription *next_of_mesh;
    fpki_subscription *next_in_queue;
    uint32_t first_slot; /* of the scene's instances of the mesh */
    bool is_queued;
};

/* The mesh's watch that reports to `inbox`, or NULL. */
fpki_subscription *fpki_subscription_find(fpk_mesh *mesh, const fpki_update_queue *updates);
void fpki_subscription_attach(fpk_mesh *mesh, fpki_subscription *subscription);
void fpki_subscription_detach(fpk_mesh *mesh, const fpki_subscription *subscription);

/* Puts each of the mesh's watches in its inbox. */
void fpki_subscription_notify(fpk_mesh *mesh);

#endif
