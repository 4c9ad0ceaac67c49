#include "content_query.h"

#include "alpha_mask.h"

fpk_query content_query(const struct viewer_scene *scene) {
    fpk_query query = {.ignore_layers = 1U << GIZMO_LAYER,
                       .clip_planes = &scene->section,
                       .clip_plane_count = scene->is_cut ? 1 : 0,
                       .jobs = scene->jobs,
                       .blocking_layers = scene->locked_count > 0 ? LOCKED_LAYERS : 0,
                       .cap_sections = scene->is_cut};
    alpha_mask_apply(scene, &query);
    return query;
}
