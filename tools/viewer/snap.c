#include "snap.h"

#include "failure.h"

#define SNAP_RADIUS 12.0F /* logical pixels */

struct snap snap_at(const struct viewer_scene *scene, const struct orbit *orbit, fpk_vec2 cursor,
                    const fpk_query *query) {
    const uint32_t kinds = FPK_SNAP_VERTEX | FPK_SNAP_INTERSECTION | FPK_SNAP_MIDPOINT |
                           FPK_SNAP_EDGE | FPK_SNAP_SURFACE;
    struct snap snap;
    succeeded(fpk_scene_snap(scene->pick_scene, &orbit->camera, cursor,
                             SNAP_RADIUS * orbit->screen.scale, kinds, query, &snap.hit,
                             &snap.kind),
              "snap");
    return snap;
}

const char *snap_kind_name(fpk_snap_kind kind) {
    switch (kind) {
    case FPK_SNAP_VERTEX:
        return "vertex";
    case FPK_SNAP_INTERSECTION:
        return "intersection";
    case FPK_SNAP_MIDPOINT:
        return "midpoint";
    case FPK_SNAP_EDGE:
        return "edge";
    default:
        return "surface";
    }
}
