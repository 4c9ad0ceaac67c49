/* How far a section plane gives way, so that a surface that lies in it is kept whole and not
 * speckled by rounding. The slack is a distance along each world axis: see plane3d_widen. */
#ifndef FPK_SCENE_SECTION_SLACK_H
#define FPK_SCENE_SECTION_SLACK_H

#include "scene/scene.h"

/* For a mesh query, which has no transform. */
vec3d fpki_mesh_section_slack(const fpk_mesh *mesh);

/* It depends on the object alone, so that no other object changes where this one is cut. */
vec3d fpki_object_section_slack(const fpk_scene *scene, uint32_t slot);

/* Returns at least the slack of every object that planes cut. It serves only to cull. */
vec3d fpki_scene_section_slack(const fpk_scene *scene);

#endif
