#include "gizmo.h"

#include "failure.h"
#include "palette.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ARROW_PIXELS 90.0F
/* The limit of a drag, in pixels at the pivot. Near the horizon, moving the cursor by one pixel
 * would otherwise move the objects arbitrarily far. */
#define LONGEST_DRAG 50000.0F

enum { FIRST_ARROW = 0, FIRST_SQUARE = 3, CENTER = 6, HANDLES };

static const vec3s axes[] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};

static uint32_t add_arrow(struct viewer_scene *scene) {
    static const fpk_vec2 profile[] = {{0, 0.14F},      {0.018F, 0.14F}, {0.018F, 0.14F},
                                       {0.018F, 0.76F}, {0.018F, 0.76F}, {0.075F, 0.76F},
                                       {0.075F, 0.76F}, {0, 1}};
    struct geometry arrow = {0};
    geometry_add_lathe(&arrow, profile, COUNT_OF(profile), 16);
    return viewer_scene_add_mesh(scene, &arrow);
}

void gizmo_init(struct gizmo *gizmo, struct viewer_scene *scene) {
    static const char *const names[HANDLES] = {"gizmo x",  "gizmo y",  "gizmo z",     "gizmo yz",
                                               "gizmo zx", "gizmo xy", "gizmo centre"};
    static const rgba colors[HANDLES] = {COLOR_X, COLOR_Y, COLOR_Z, COLOR_X,
                                         COLOR_Y, COLOR_Z, WHITE};
    uint32_t prototypes[3];
    prototypes[0] = add_arrow(scene);
    prototypes[1] = viewer_scene_add_shape(scene, FPK_SHAPE_BOX, 0);
    prototypes[2] = viewer_scene_add_shape(scene, FPK_SHAPE_SPHERE, 24);
    for (size_t i = 0; i < HANDLES; i++) {
        viewer_scene_add_object(scene, &(struct placement){.name = names[i],
                                                           .prototype = prototypes[i / 3],
                                                           .color = colors[i],
                                                           .transform = glms_mat4_identity(),
                                                           .gizmo = true});
    }
    *gizmo = (struct gizmo){.shown = true}; /* new objects start visible */
}

void gizmo_free(struct gizmo *gizmo) {
    free(gizmo->origins);
}

/* A handle's transform in a gizmo of size 1 at the origin. */
static mat4s handle_transform(size_t handle) {
    if (handle == CENTER) {
        return glms_scale_make((vec3s){{0.065F, 0.065F, 0.065F}});
    }
    mat4s y_to_axis = {.m33 = 1};
    for (size_t column = 0; column < 3; column++) {
        y_to_axis.raw[column][(column + handle + 2) % 3] = 1;
    }
    if (handle < FIRST_SQUARE) {
        return y_to_axis;
    }
    const mat4s square = glms_mat4_mul(glms_translate_make((vec3s){{0.4F, 0, 0.4F}}),
                                       glms_scale_make((vec3s){{0.08F, 0.005F, 0.08F}}));
    return glms_mat4_mul(y_to_axis, square);
}

void gizmo_place(struct gizmo *gizmo, struct viewer_scene *scene, const struct selection *selection,
                 const struct orbit *orbit) {
    const struct object_list *selected = &selection->objects;
    const bool shown = selected->count > 0;
    if (!shown && !gizmo->shown) {
        return;
    }
    if (gizmo->dragging) {
        gizmo->pivot = glms_vec3_add(gizmo->start, gizmo->offset);
    } else { /* a hidden gizmo shrinks to a point inside the scene, so that it adds nothing to the
                scene's AABB */
        gizmo->pivot =
            aabb_center(shown ? viewer_scene_bounds(scene, selected->handles, selected->count)
                              : viewer_scene_bounds(scene, scene->handles, 1));
    }
    const float size =
        shown ? ARROW_PIXELS * orbit->screen.scale * orbit_pixel_size(orbit, gizmo->pivot) : 0;
    const mat4s whole = glms_mat4_mul(glms_translate_make(gizmo->pivot),
                                      glms_scale_make((vec3s){{size, size, size}}));
    for (size_t i = 0; i < HANDLES; i++) {
        const size_t index = scene->content_count + i;
        const mat4s transform = glms_mat4_mul(whole, handle_transform(i));
        if (memcmp(&transform, &scene->instances[index].transform, sizeof transform) != 0) {
            scene->instances[index].transform = transform;
            viewer_scene_update_transforms(scene, index, 1);
        }
        if (shown != gizmo->shown) {
            viewer_scene_set_state(scene, index, shown ? STATE_NORMAL : STATE_HIDDEN);
        }
    }
    gizmo->shown = shown;
}

/* Where the cursor is on the drag's axis or plane. */
static bool project_cursor(const struct gizmo *gizmo, const struct orbit *orbit, fpk_vec2 cursor,
                           vec3s *point) {
    bool found = false;
    if (gizmo->freedom == ALONG_AXIS) {
        float along = 0;
        succeeded(fpk_camera_nearest_on_axis(&orbit->camera, cursor, to_fpk(gizmo->start),
                                             to_fpk(gizmo->direction), &along, &found),
                  "drag");
        *point = glms_vec3_add(gizmo->start, glms_vec3_scale(gizmo->direction, along));
    } else {
        const fpk_plane plane = {to_fpk(gizmo->direction),
                                 -glms_vec3_dot(gizmo->direction, gizmo->start)};
        found = orbit_meet_plane(orbit, cursor, plane, point);
    }
    return found && vec3_length(glms_vec3_sub(*point, gizmo->start)) <
                        LONGEST_DRAG * orbit_pixel_size(orbit, gizmo->start);
}

bool gizmo_grab(struct gizmo *gizmo, const struct viewer_scene *scene, struct selection *selection,
                const struct orbit *orbit, fpk_vec2 cursor) {
    if (!selection->hover.found || selection->hover.user_data < scene->content_count) {
        return false;
    }
    const size_t handle = (size_t)selection->hover.user_data - scene->content_count;
    gizmo->freedom = handle < FIRST_SQUARE ? ALONG_AXIS : IN_PLANE;
    gizmo->direction = axes[handle % 3];
    gizmo->start = gizmo->pivot;
    /* A handle that is seen end on or edge on gives no direction, so it acts as the centre. */
    const float facing = fabsf(glms_vec3_dot(gizmo->direction, orbit_back(orbit)));
    const bool degenerate = gizmo->freedom == ALONG_AXIS ? facing > 0.995F : facing < 0.02F;
    if (handle == CENTER || degenerate) {
        gizmo->freedom = FREELY;
        gizmo->direction = orbit_back(orbit);
    }
    if (!project_cursor(gizmo, orbit, cursor, &gizmo->grip)) {
        return false;
    }
    gizmo->dragging = true;
    gizmo->offset = (vec3s){{0, 0, 0}};
    selection_sort(selection);
    free(gizmo->origins);
    gizmo->origins = allocate(selection->objects.count, sizeof(vec3s));
    for (size_t i = 0; i < selection->objects.count; i++) {
        const size_t index = viewer_scene_index(scene, selection->objects.handles[i]);
        gizmo->origins[i] = glms_vec3(scene->instances[index].transform.col[3]);
    }
    return true;
}

/* Offsets the starting translations, so that rounding does not accumulate and cancelling is exact.
 */
static void move_selection(struct gizmo *gizmo, struct viewer_scene *scene,
                           struct selection *selection, vec3s offset) {
    for (size_t i = 0; i < selection->objects.count; i++) {
        const size_t index = viewer_scene_index(scene, selection->objects.handles[i]);
        const vec3s position = glms_vec3_add(gizmo->origins[i], offset);
        scene->instances[index].transform.col[3] = glms_vec4(position, 1);
        viewer_scene_update_transforms(scene, index, 1);
    }
    const mat4s step = glms_translate_make(glms_vec3_sub(offset, gizmo->offset));
    selection_carry_hit(selection, &step);
    gizmo->offset = offset;
}

static bool find_snap(struct gizmo *gizmo, const struct viewer_scene *scene,
                      const struct selection *selection, const struct orbit *orbit,
                      fpk_vec2 cursor) {
    fpk_query query = selection_query(selection, scene);
    query.ignore_objects = selection->objects.handles;
    query.ignore_object_count = selection->objects.count;
    query.ignore_sorted = true;
    gizmo->snap = snap_at(scene, orbit, cursor, &query);
    return gizmo->snap.hit.found;
}

/* The part of an offset that the handle allows. */
static vec3s constrain(const struct gizmo *gizmo, vec3s offset) {
    const vec3s along = glms_vec3_scale(gizmo->direction, glms_vec3_dot(offset, gizmo->direction));
    if (gizmo->freedom == FREELY) {
        return offset;
    }
    return gizmo->freedom == ALONG_AXIS ? along : glms_vec3_sub(offset, along);
}

void gizmo_drag(struct gizmo *gizmo, struct viewer_scene *scene, struct selection *selection,
                const struct orbit *orbit, fpk_vec2 cursor) {
    gizmo->snap.hit.found = false;
    vec3s point;
    vec3s offset;
    if (gizmo->snapping && find_snap(gizmo, scene, selection, orbit, cursor)) {
        offset = glms_vec3_sub(to_cglm(gizmo->snap.hit.position), gizmo->start);
    } else if (project_cursor(gizmo, orbit, cursor, &point)) {
        offset = glms_vec3_sub(point, gizmo->grip);
    } else {
        return;
    }
    move_selection(gizmo, scene, selection, constrain(gizmo, offset));
}

void gizmo_release(struct gizmo *gizmo, struct viewer_scene *scene, struct selection *selection,
                   bool keep) {
    if (!keep) {
        move_selection(gizmo, scene, selection, (vec3s){{0, 0, 0}});
    }
    gizmo->dragging = false;
    gizmo->snap.hit.found = false;
}
