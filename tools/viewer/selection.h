/* What is hovered and selected: by a click, a rectangle or a lasso. */
#ifndef FASTPICK_VIEWER_SELECTION_H
#define FASTPICK_VIEWER_SELECTION_H

#include "orbit.h"
#include "viewer_scene.h"

#define PICK_RADIUS 6.0F /* logical pixels by which a click may miss */

struct object_list {
    fpk_object *handles;
    size_t count, capacity;
};

/* Zeroed, nothing is selected. */
struct selection {
    fpk_hit hover;
    double pick_seconds, near_seconds; /* of fpk_scene_pick, and of fpk_scene_pick_near */

    struct object_list objects;
    fpk_hit hit; /* of the click that made the selection; it follows its object */
    fpk_vec2 click;
    size_t depth, depth_count; /* the hit's place among the objects under the click */

    fpk_select_mode mode;
    bool lasso;
    fpk_vec2 *outline; /* of the region being dragged; a rectangle has two corners */
    size_t outline_count, outline_capacity;
    struct object_list in_region;
    double region_seconds;
};

void selection_free(struct selection *selection);

/* Finds what is at the cursor, the gizmo first. NULL: the cursor is elsewhere. */
void selection_hover(struct selection *selection, struct viewer_scene *scene,
                     const struct orbit *orbit, const fpk_vec2 *cursor);

void selection_clear(struct selection *selection, struct viewer_scene *scene);
/* Selects what is at the cursor, or what lies behind it if it was just clicked. With `extend`,
 * it adds that object to the selection or takes it out. */
void selection_click(struct selection *selection, struct viewer_scene *scene,
                     const struct orbit *orbit, fpk_vec2 cursor, bool extend);
/* Puts the selected handles in ascending order, as `ignore_sorted` asks. */
void selection_sort(struct selection *selection);
/* Moves the clicked point and its normal by a rigid motion of its object. */
void selection_carry_hit(struct selection *selection, const mat4s *motion);

void region_extend(struct selection *selection, fpk_vec2 cursor);
/* Highlights what the region would select now. */
void region_preview(struct selection *selection, struct viewer_scene *scene,
                    const struct orbit *orbit);
/* Selects what the last preview highlighted. */
void region_accept(struct selection *selection, struct viewer_scene *scene, bool extend);
void region_cancel(struct selection *selection, struct viewer_scene *scene);

/* A query that ignores the gizmo's layer. */
fpk_query content_query(const struct viewer_scene *scene);

const char *select_mode_name(fpk_select_mode mode);

#endif
