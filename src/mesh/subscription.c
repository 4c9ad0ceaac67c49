/* Scenes that share a mesh may be edited on separate threads, so the mesh's list has a lock. */
#include "mesh/subscription.h"

fpki_subscription *fpki_subscription_find(fpk_mesh *mesh, const fpki_update_queue *updates) {
    fpki_spin_lock_acquire(&mesh->subscriptions_lock);
    fpki_subscription *subscription = mesh->subscriptions;
    while (subscription != NULL && subscription->updates != updates) {
        subscription = subscription->next_of_mesh;
    }
    fpki_spin_lock_release(&mesh->subscriptions_lock);
    return subscription;
}

void fpki_subscription_attach(fpk_mesh *mesh, fpki_subscription *subscription) {
    fpki_spin_lock_acquire(&mesh->subscriptions_lock);
    subscription->next_of_mesh = mesh->subscriptions;
    mesh->subscriptions = subscription;
    fpki_spin_lock_release(&mesh->subscriptions_lock);
}

void fpki_subscription_detach(fpk_mesh *mesh, const fpki_subscription *subscription) {
    fpki_spin_lock_acquire(&mesh->subscriptions_lock);
    fpki_subscription **link = &mesh->subscriptions;
    while (*link != subscription) {
        link = &(*link)->next_of_mesh;
    }
    *link = subscription->next_of_mesh;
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
