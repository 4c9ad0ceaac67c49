/* Edit mode, in which regions and clicks select the vertices, edges or faces of one mesh. */
#ifndef FASTPICK_VIEWER_EDIT_MODE_H
#define FASTPICK_VIEWER_EDIT_MODE_H

#include "selection.h"

/* Ascending, as fpk_scene_select_elements gives them. */
struct element_list {
    fpk_element *items;
    size_t count, capacity;
};

/* Zeroed, it is off. */
struct edit_mode {
    fpk_object object; /* 0 while it is off */
    fpk_element_kind kind;
    struct element_list selected, in_region;
    double region_seconds;
};

void edit_mode_free(struct edit_mode *edit);

/* Goes from the one selected mesh to its vertices, then its edges, then its primitives, and back to
 * the object. Returns false if there is no such mesh to start from. */
bool edit_mode_step(struct edit_mode *edit, struct selection *selection,
                    struct viewer_scene *scene);
void edit_mode_leave(struct edit_mode *edit, struct selection *selection,
                     struct viewer_scene *scene);

/* Elements are VISIBLE ones, unless x-ray is on. */
fpk_select_mode edit_mode_select_mode(const struct selection *selection);

/* Finds what the region would select now. */
void edit_mode_preview(struct edit_mode *edit, const struct selection *selection,
                       const struct viewer_scene *scene, const fpk_camera *camera,
                       const fpk_region *region);
/* Selects what the last preview found. */
void edit_mode_accept(struct edit_mode *edit, bool extend);

/* In the plural. Edit mode must be on. */
const char *edit_mode_kind_name(const struct edit_mode *edit, const struct viewer_scene *scene);

#endif
