/* A camera that turns about a target. */
#ifndef FASTPICK_VIEWER_ORBIT_H
#define FASTPICK_VIEWER_ORBIT_H

#include "window.h"

#include "support/view.h"

struct orbit {
    struct screen screen;
    vec3s target;
    vec3s world_up;             /* the unit axis that the yaw turns about */
    float yaw, pitch, distance; /* radians, and world units */
    bool orthographic, reversed_z;
    view pose; /* this and the camera follow from the rest, at orbit_update */
    fpk_camera camera;
};

/* Fits the near and far planes around `visible`. */
void orbit_update(struct orbit *orbit, fpk_box visible);

void orbit_frame(struct orbit *orbit, fpk_box aabb);
/* By a movement of the cursor, in physical pixels. */
void orbit_turn(struct orbit *orbit, fpk_vec2 movement);
void orbit_pan(struct orbit *orbit, fpk_vec2 movement);
/* Towards the cursor, within limits that follow from the size of the scene. */
void orbit_zoom(struct orbit *orbit, fpk_vec2 cursor, float notches, float scene_size);

/* Unit vectors in world space. */
vec3s orbit_right(const struct orbit *orbit);
vec3s orbit_up(const struct orbit *orbit);
vec3s orbit_back(const struct orbit *orbit);

/* Where a point is drawn, in physical pixels. False if it is behind the eye. */
bool orbit_project(const struct orbit *orbit, vec3s point, fpk_vec2 *pixel);
/* Where the ray through a pixel meets a plane, even outside the near and far planes. */
bool orbit_meet_plane(const struct orbit *orbit, fpk_vec2 pixel, fpk_plane plane, vec3s *point);

/* The world size of a physical pixel at that point; 0 behind the eye. */
float orbit_pixel_size(const struct orbit *orbit, vec3s point);

#endif
