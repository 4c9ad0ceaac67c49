/* The translate gizmo. Its handles are objects of the scene, with a priority that wins any pick. */
#ifndef FASTPICK_VIEWER_GIZMO_H
#define FASTPICK_VIEWER_GIZMO_H

#include "selection.h"

struct gizmo {
    bool shown, snapping;
    vec3s pivot;

    /* Of the drag under way. */
    bool dragging;
    enum { ALONG_AXIS, IN_PLANE, FREELY } freedom;
    vec3s direction; /* the axis, or the plane's normal */
    vec3s start;     /* of the pivot */
    vec3s grip;      /* where the cursor took hold */
    vec3s offset;    /* so far */
    vec3s *origins;  /* of the selected objects, at the start */
    fpk_hit snap;
    fpk_snap_kind snap_kind;
};

/* Adds its handles, after every other form and before stage_finish. */
void gizmo_init(struct gizmo *gizmo, struct stage *stage);
void gizmo_free(struct gizmo *gizmo);

/* Puts it on the selection, at a constant size on screen, or hides it. */
void gizmo_place(struct gizmo *gizmo, struct stage *stage, const struct selection *selection,
                 const struct orbit *orbit);

/* Starts a drag, if the hover is on a handle. */
bool gizmo_grab(struct gizmo *gizmo, const struct stage *stage, const struct selection *selection,
                const struct orbit *orbit, fpk_vec2 cursor);
void gizmo_drag(struct gizmo *gizmo, struct stage *stage, struct selection *selection,
                const struct orbit *orbit, fpk_vec2 cursor);
/* Ends the drag. Without `keep`, all goes back to where it was. */
void gizmo_release(struct gizmo *gizmo, struct stage *stage, struct selection *selection,
                   bool keep);

const char *snap_kind_name(fpk_snap_kind kind);

#endif
