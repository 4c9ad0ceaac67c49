/* Subscriptions tell a scene which of its deformable meshes have changed, so that a commit need not
 * poll them all. */
#ifndef FPK_MESH_SUBSCRIPTION_H
#define FPK_MESH_SUBSCRIPTION_H

#include "mesh/mesh.h"

typedef struct fpki_subscription fpki_subscription;

/* A scene's subscriptions. Only edits of the scene use `root`, so it needs no lock. */
typedef struct fpki_update_queue {
    fpki_subscription *first; /* of those whose meshes were updated */
    fpki_spin_lock lock;      /* several meshes may be updated at once */
    fpki_subscription *root;  /* of a search tree of the attached ones, by mesh */
} fpki_update_queue;

/* Links one scene to one mesh. The scene owns it. */
struct fpki_subscription {
    fpki_update_queue *updates;
    fpk_mesh *mesh;
    fpki_subscription *children[2]; /* in the search tree */
    fpki_subscription *next_of_mesh;
    fpki_subscription **link_of_mesh; /* the pointer to this one in the mesh's list */
    fpki_subscription *next_in_queue;
    uint32_t first_slot; /* the head of the scene's list of instances of the mesh */
    bool is_queued;
};

/* Returns the mesh's subscription that reports to `updates`, or NULL. The cost of these three does
 * not depend on how many scenes share the mesh. */
fpki_subscription *fpki_subscription_find(const fpk_mesh *mesh, fpki_update_queue *updates);
void fpki_subscription_attach(fpki_subscription *subscription);
void fpki_subscription_detach(fpki_subscription *subscription);

/* Appends each of the mesh's subscriptions to its scene's queue. */
void fpki_subscription_notify(fpk_mesh *mesh);

#endif
