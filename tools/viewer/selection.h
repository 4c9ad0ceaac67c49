/* The objects that are hovered and selected, by a click or a region. */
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
    bool x_ray;
    struct object_list in_region;
    double region_seconds;
};

void selection_free(struct selection *selection);

/* Finds what is at the cursor, the gizmo first. NULL: the cursor is elsewhere. */
void selection_hover(struct selection *selection, struct viewer_scene *scene,
                     const struct orbit *orbit, const fpk_vec2 *cursor);

void selection_clear(struct selection *selection, struct viewer_scene *scene);
/* False if it was selected already. */
bool selection_add(struct selection *selection, struct viewer_scene *scene, fpk_object handle);
/* Selects what is at the cursor, or what lies behind it if it was just clicked. With `extend`,
 * it adds that object to the selection or takes it out. */
void selection_click(struct selection *selection, struct viewer_scene *scene,
                     const struct orbit *orbit, fpk_vec2 cursor, bool extend);
/* Puts the selected handles in ascending order, as `ignore_sorted` asks. */
void selection_sort(struct selection *selection);
/* Moves the clicked point and its normal by a rigid motion of its object. */
void selection_carry_hit(struct selection *selection, const mat4s *motion);

/* Highlights what the region would select now. */
void selection_preview(struct selection *selection, struct viewer_scene *scene,
                       const fpk_camera *camera, const fpk_region *region);
/* Selects what the last preview highlighted. */
void selection_accept_preview(struct selection *selection, struct viewer_scene *scene, bool extend);
void selection_cancel_preview(struct selection *selection, struct viewer_scene *scene);

/* content_query, with x-ray if that is on. */
fpk_query selection_query(const struct selection *selection, const struct viewer_scene *scene);

const char *select_mode_name(fpk_select_mode mode);

#endif
