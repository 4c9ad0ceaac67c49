/* Scenes that share a mesh may be edited on separate threads, so its list has a lock. */
#include "mesh/subscription.h"

fpki_watch *fpki_watch_find(fpk_mesh *mesh, const fpki_inbox *inbox) {
    fpki_lock(&mesh->watch_lock);
    fpki_watch *watch = mesh->watches;
    while (watch != NULL && watch->inbox != inbox) {
        watch = watch->next_of_mesh;
    }
    fpki_unlock(&mesh->watch_lock);
    return watch;
}

void fpki_watch_attach(fpk_mesh *mesh, fpki_watch *watch) {
    fpki_lock(&mesh->watch_lock);
    watch->next_of_mesh = mesh->watches;
    mesh->watches = watch;
    fpki_unlock(&mesh->watch_lock);
}

void fpki_watch_detach(fpk_mesh *mesh, const fpki_watch *watch) {
    fpki_lock(&mesh->watch_lock);
    fpki_watch **link = &mesh->watches;
    while (*link != watch) {
        link = &(*link)->next_of_mesh;
    }
    *link = watch->next_of_mesh;
    fpki_unlock(&mesh->watch_lock);
}

void fpki_watch_notify(fpk_mesh *mesh) {
    fpki_lock(&mesh->watch_lock);
    for (fpki_watch *watch = mesh->watches; watch != NULL; watch = watch->next_of_mesh) {
        if (!watch->in_inbox) {
            watch->in_inbox = true;
            fpki_lock(&watch->inbox->lock);
            watch->next_in_inbox = watch->inbox->first;
            watch->inbox->first = watch;
            fpki_unlock(&watch->inbox->lock);
        }
    }
    fpki_unlock(&mesh->watch_lock);
}
