/* Scenes that share a mesh may be edited on separate threads, so the mesh's list has a lock. */
#include "mesh/subscription.h"

/* Returns the link that points to the mesh's subscription, or would. In a digital search tree, each
 * bit of the key's hash chooses a child, so the tree stays shallow with no rebalancing. */
static fpki_subscription **link_in_tree(fpki_update_queue *updates, const fpk_mesh *mesh) {
    fpki_subscription **link = &updates->root;
    for (uint64_t bits = (uint64_t)(uintptr_t)mesh * 0x9E3779B97F4A7C15U;
         *link != NULL && (*link)->mesh != mesh; bits <<= 1) {
        link = &(*link)->children[bits >> 63];
    }
    return link;
}

/* Any leaf below the subscription shares its path, and so can take its place. */
static void remove_from_tree(fpki_subscription *subscription) {
    fpki_subscription **link = link_in_tree(subscription->updates, subscription->mesh);
    fpki_subscription **leaf_link = link;
    fpki_subscription *leaf = subscription;
    while (leaf->children[0] != NULL || leaf->children[1] != NULL) {
        leaf_link = &leaf->children[leaf->children[0] == NULL];
        leaf = *leaf_link;
    }
    *leaf_link = NULL;
    if (leaf != subscription) {
        leaf->children[0] = subscription->children[0];
        leaf->children[1] = subscription->children[1];
        *link = leaf;
    }
}

fpki_subscription *fpki_subscription_find(const fpk_mesh *mesh, fpki_update_queue *updates) {
    return *link_in_tree(updates, mesh);
}

void fpki_subscription_attach(fpki_subscription *subscription) {
    fpk_mesh *mesh = subscription->mesh;
    *link_in_tree(subscription->updates, mesh) = subscription;
    fpki_spin_lock_acquire(&mesh->subscriptions_lock);
    subscription->next_of_mesh = mesh->subscriptions;
    subscription->link_of_mesh = &mesh->subscriptions;
    if (mesh->subscriptions != NULL) {
        mesh->subscriptions->link_of_mesh = &subscription->next_of_mesh;
    }
    mesh->subscriptions = subscription;
    fpki_spin_lock_release(&mesh->subscriptions_lock);
}

void fpki_subscription_detach(fpki_subscription *subscription) {
    fpk_mesh *mesh = subscription->mesh;
    remove_from_tree(subscription);
    fpki_spin_lock_acquire(&mesh->subscriptions_lock);
    *subscription->link_of_mesh = subscription->next_of_mesh;
    if (subscription->next_of_mesh != NULL) {
        subscription->next_of_mesh->link_of_mesh = subscription->link_of_mesh;
    }
    fpki_spin_lock_release(&mesh->subscriptions_lock);
}

void fpki_subscription_notify(fpk_mesh *mesh) {
    fpki_spin_lock_acquire(&mesh->subscriptions_lock);
    for (fpki_subscription *subscription = mesh->subscriptions; subscription != NULL;
         subscription = subscription->next_of_mesh) {
        if (!subscription->is_queued) {
            subscription->is_queued = true;
            fpki_spin_lock_acquire(&subscription->updates->lock);
            subscription->next_in_queue = subscription->updates->first;
            subscription->updates->first = subscription;
            fpki_spin_lock_release(&subscription->updates->lock);
        }
    }
    fpki_spin_lock_release(&mesh->subscriptions_lock);
}
