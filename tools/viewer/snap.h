/* The snap that the gizmo and the measure tool share. */
#ifndef FASTPICK_VIEWER_SNAP_H
#define FASTPICK_VIEWER_SNAP_H

#include "orbit.h"
#include "viewer_scene.h"

struct snap {
    fpk_hit hit;
    fpk_snap_kind kind;
};

struct snap snap_at(const struct viewer_scene *scene, const struct orbit *orbit, fpk_vec2 cursor,
                    const fpk_query *query);

const char *snap_kind_name(fpk_snap_kind kind);

#endif
