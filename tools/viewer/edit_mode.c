#include "edit_mode.h"

#include "failure.h"

#include "support/clock.h"

#include <stdlib.h>

void edit_mode_free(struct edit_mode *edit) {
    free(edit->selected.items);
    free(edit->in_region.items);
}

static const struct prototype *prototype_of(const struct viewer_scene *scene, fpk_object object) {
    return viewer_scene_prototype(scene, viewer_scene_index(scene, object));
}

void edit_mode_leave(struct edit_mode *edit, struct selection *selection,
                     struct viewer_scene *scene) {
    selection_add(selection, scene, edit->object);
    edit->object = 0;
}

bool edit_mode_step(struct edit_mode *edit, struct selection *selection,
                    struct viewer_scene *scene) {
    edit->selected.count = 0;
    if (edit->object == 0) {
        const struct object_list *selected = &selection->objects;
        if (selected->count != 1 || prototype_of(scene, selected->handles[0])->shape.mesh == NULL) {
            return false;
        }
        edit->object = selected->handles[0];
        edit->kind = FPK_ELEMENT_VERTEX;
        selection_clear(selection, scene);
        return true;
    }
    /* A line is its own edge, and a point its own vertex. */
    const fpk_topology topology = prototype_of(scene, edit->object)->topology;
    if (edit->kind == FPK_ELEMENT_PRIMITIVE || topology == FPK_POINTS) {
        edit_mode_leave(edit, selection, scene);
    } else {
        edit->kind = edit->kind == FPK_ELEMENT_VERTEX && topology == FPK_TRIANGLES
                         ? FPK_ELEMENT_EDGE
                         : FPK_ELEMENT_PRIMITIVE;
    }
    return true;
}

fpk_select_mode edit_mode_select_mode(const struct selection *selection) {
    return selection->x_ray ? selection->mode : FPK_SELECT_VISIBLE;
}

void edit_mode_preview(struct edit_mode *edit, const struct selection *selection,
                       const struct viewer_scene *scene, const fpk_camera *camera,
                       const fpk_region *region) {
    const fpk_query query = selection_query(selection, scene);
    struct element_list *found = &edit->in_region;
    do { /* the count is the total, so a second call has the room */
        found->items = reserve(found->items, &found->capacity, found->count, sizeof(fpk_element));
        const double start = clock_seconds();
        succeeded(fpk_scene_select_elements(scene->pick_scene, edit->object, camera, region,
                                            edit->kind, edit_mode_select_mode(selection), &query,
                                            found->items, found->capacity, &found->count),
                  "select elements");
        edit->region_seconds = clock_seconds() - start;
    } while (found->count > found->capacity);
}

static uint64_t key_at(const struct element_list *list, size_t i) {
    return i < list->count ? (uint64_t)list->items[i].index << 32 | list->items[i].second
                           : UINT64_MAX;
}

void edit_mode_accept(struct edit_mode *edit, bool extend) {
    struct element_list *old = &edit->selected;
    const struct element_list *added = &edit->in_region;
    old->count = extend ? old->count : 0;
    struct element_list merged = {allocate(old->count + added->count, sizeof(fpk_element)), 0,
                                  old->count + added->count};
    for (size_t i = 0, j = 0; i < old->count || j < added->count;) {
        const uint64_t old_key = key_at(old, i);
        const uint64_t added_key = key_at(added, j);
        merged.items[merged.count++] = old_key < added_key ? old->items[i] : added->items[j];
        i += old_key <= added_key;
        j += added_key <= old_key;
    }
    free(old->items);
    *old = merged;
    edit->in_region.count = 0;
}

const char *edit_mode_kind_name(const struct edit_mode *edit, const struct viewer_scene *scene) {
    if (edit->kind != FPK_ELEMENT_PRIMITIVE) {
        return edit->kind == FPK_ELEMENT_VERTEX ? "vertices" : "edges";
    }
    return prototype_of(scene, edit->object)->topology == FPK_TRIANGLES ? "faces" : "lines";
}
