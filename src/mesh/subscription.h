/* Subscriptions tell a scene which of its deformable meshes have changed, so that a commit need not
 * poll them all. */
#ifndef FPK_MESH_SUBSCRIPTION_H
#define FPK_MESH_SUBSCRIPTION_H

#include "mesh/mesh.h"

typedef struct fpki_subscription fpki_subscription;

/* A scene's list of the subscriptions whose meshes were updated. */
typedef struct fpki_update_queue {
    fpki_subscription *first;
    fpki_spin_lock lock; /* several meshes may be updated at once */
} fpki_update_queue;

/* Links one scene to one mesh. The scene owns it. */
struct fpki_subscription {
    fpki_update_queue *updates;
    fpki_subscription *next_of_mesh;
    fpki_subscription *next_in_queue;
    uint32_t first_slot; /* the head of the scene's list of instances of the mesh */
    bool is_queued;
};

/* Returns the mesh's subscription that reports to `updates`, or NULL. */
fpki_subscription *fpki_subscription_find(fpk_mesh *mesh, const fpki_update_queue *updates);
void fpki_subscription_attach(fpk_mesh *mesh, fpki_subscription *subscription);
void fpki_subscription_detach(fpk_mesh *mesh, const fpki_subscription *subscription);

/* Appends each of the mesh's subscriptions to its scene's queue. */
void fpki_subscription_notify(fpk_mesh *mesh);

#endif
