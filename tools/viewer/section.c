#include "section.h"

#include "failure.h"

#include <math.h>

#define HANDLE_RADIUS 12.0F /* logical pixels */

static const struct {
    const char *name;
    vec3s direction;
} steps[] = {{"", {{0, 0, 0}}}, {"y", {{0, 1, 0}}}, {"x", {{1, 0, 0}}}, {"z", {{0, 0, 1}}}};

vec3s section_handle(const struct section *section) {
    return glms_vec3_add(aabb_center(section->bounds),
                         glms_vec3_scale(section->axis, section->along));
}

float section_coordinate(const struct section *section) {
    return glms_vec3_dot(section_handle(section), steps[section->step].direction);
}

const char *section_axis_name(const struct section *section) {
    return steps[section->step].name;
}

/* The plane stays within reach of the content, so that its handle cannot be lost. */
static void move_to(struct section *section, struct viewer_scene *scene, float along) {
    const float limit = aabb_diagonal(section->bounds) / 2;
    section->along = fminf(fmaxf(along, -limit), limit);
    scene->is_cut = section->step != 0;
    scene->section = (fpk_plane){to_fpk(glms_vec3_negate(section->axis)),
                                 glms_vec3_dot(section->axis, section_handle(section))};
}

void section_step(struct section *section, struct viewer_scene *scene, const struct orbit *orbit) {
    section->step = (section->step + 1) % COUNT_OF(steps);
    section->bounds = viewer_scene_bounds(scene, scene->handles, scene->content_count);
    const vec3s direction = steps[section->step].direction;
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
