/* The translate gizmo. Its handles are objects of the scene, with a priority that wins any pick. */
#ifndef FASTPICK_VIEWER_GIZMO_H
#define FASTPICK_VIEWER_GIZMO_H

#include "selection.h"
#include "snap.h"

struct gizmo {
    bool shown, snapping;
    vec3s pivot;

    /* The state of the current drag. */
    bool dragging;
    enum { ALONG_AXIS, IN_PLANE, FREELY } freedom;
    vec3s direction; /* the axis, or the plane's normal */
    vec3s start;     /* the pivot when the drag began */
    vec3s grip;      /* the cursor's point on the axis or plane when the drag began */
    vec3s offset;    /* the translation so far */
    vec3s *origins;  /* the selected objects' translations when the drag began */
    struct snap snap;
};

/* Adds the gizmo's handles, after every other prototype and before viewer_scene_finish. */
void gizmo_init(struct gizmo *gizmo, struct viewer_scene *scene);
void gizmo_free(struct gizmo *gizmo);

/* Puts the gizmo on the selection, at a constant size on screen, or hides it. */
void gizmo_place(struct gizmo *gizmo, struct viewer_scene *scene, const struct selection *selection,
                 const struct orbit *orbit);

/* Starts a drag, if the hover is on a handle. */
bool gizmo_grab(struct gizmo *gizmo, const struct viewer_scene *scene, struct selection *selection,
                const struct orbit *orbit, fpk_vec2 cursor);
void gizmo_drag(struct gizmo *gizmo, struct viewer_scene *scene, struct selection *selection,
                const struct orbit *orbit, fpk_vec2 cursor);
/* Ends the drag. Without `keep`, the objects return to where they were. */
void gizmo_release(struct gizmo *gizmo, struct viewer_scene *scene, struct selection *selection,
                   bool keep);

#endif
