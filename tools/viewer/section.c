#include "section.h"

#include "failure.h"

#include <math.h>

#define HANDLE_RADIUS 12.0F /* logical pixels */

/* The axes in the order of the steps, for each axis that may be up. */
static const unsigned axis_orders[3][3] = {{0, 1, 2}, {1, 0, 2}, {2, 0, 1}};

vec3s section_handle(const struct section *section) {
    return glms_vec3_add(aabb_center(section->bounds),
                         glms_vec3_scale(section->axis, section->along));
}

char section_axis_name(const struct section *section) {
    return "xyz"[section->axis_index];
}

static unsigned nearest_axis(vec3s direction) {
    const vec3s size = glms_vec3_abs(direction);
    if (size.y >= size.x && size.y >= size.z) {
        return 1;
    }
    return size.z >= size.x ? 2 : 0;
}

/* The plane stays within reach of the content, so that its handle cannot be lost. */
static void move_to(struct section *section, struct viewer_scene *scene, float along) {
    const float limit = aabb_diagonal(section->bounds) / 2;
    section->along = fminf(fmaxf(along, -limit), limit);
    scene->is_cut = true;
    scene->section = (fpk_plane){to_fpk(glms_vec3_negate(section->axis)),
                                 glms_vec3_dot(section->axis, section_handle(section))};
}

void section_step(struct section *section, struct viewer_scene *scene, const struct orbit *orbit) {
    section->step = (section->step + 1) % 4;
    if (section->step == 0) {
        scene->is_cut = false;
        return;
    }
    section->axis_index = axis_orders[nearest_axis(orbit->world_up)][section->step - 1];
    section->bounds = viewer_scene_bounds(scene, scene->handles, scene->content_count);
    vec3s direction = {{0, 0, 0}};
    direction.raw[section->axis_index] = 1;
    section->axis =
        glms_vec3_scale(direction, glms_vec3_dot(direction, orbit_back(orbit)) < 0 ? -1 : 1);
    move_to(section, scene, 0);
}

static bool find_on_axis(const struct section *section, const struct orbit *orbit, fpk_vec2 cursor,
                         float *along) {
    bool found = false;
    succeeded(fpk_camera_nearest_on_axis(&orbit->camera, cursor,
                                         to_fpk(aabb_center(section->bounds)),
                                         to_fpk(section->axis), along, &found),
              "drag the section");
    return found;
}

bool section_grab(struct section *section, const struct orbit *orbit, fpk_vec2 cursor) {
    fpk_vec2 handle;
    section->start = section->along;
    return section->step != 0 && orbit_project(orbit, section_handle(section), &handle) &&
           hypotf(cursor.x - handle.x, cursor.y - handle.y) <=
               HANDLE_RADIUS * orbit->screen.scale &&
           find_on_axis(section, orbit, cursor, &section->grip);
}

void section_drag(struct section *section, struct viewer_scene *scene, const struct orbit *orbit,
                  fpk_vec2 cursor) {
    float along = 0;
    if (find_on_axis(section, orbit, cursor, &along)) {
        move_to(section, scene, section->start + along - section->grip);
    }
}

void section_cancel_drag(struct section *section, struct viewer_scene *scene) {
    move_to(section, scene, section->start);
}
