#include "select/context.h"

#include "raycast/pick.h"
#include "raycast/pick_batch.h"

fpk_status fpki_select_context_make(const fpk_scene *scene, const fpk_camera *camera,
                                    const fpk_query *query, fpki_select_context *context) {
    fpk_status status = fpki_scene_check(scene, &query);
    if (status == FPK_OK) {
        status = fpki_camera_frame_make(camera, &context->frame);
    }
    if (status != FPK_OK) {
        return status;
    }
    context->scene = scene;
    context->query = query;
    context->eye = fpki_camera_frame_eye(&context->frame);
    context->viewport = camera->viewport;
    const double side = fpki_max(camera->viewport.width, camera->viewport.height);
    return side <= FPK_MAX_VIEWPORT ? FPK_OK : FPK_ERROR_TOO_LARGE;
}

void fpki_select_clip_planes(const fpki_select_context *context, fpki_bvh_kind kind,
                             const fpki_window *window, fpki_clip_planes *clip) {
    fpki_clip_planes_init(clip, context->scene, context->query, kind);
    fpki_clip_planes_add(clip, context->frame.near_plane);
    fpki_clip_planes_add(clip, context->frame.far_plane);
    if (window != NULL) {
        plane3d sides[4];
        fpki_camera_frame_side_planes(&context->frame, window, sides);
        for (size_t i = 0; i < 4; i++) {
            fpki_clip_planes_add(clip, sides[i]);
        }
    }
}

static bool accept_as_ray_0(void *data, const fpk_hit *hit, size_t ray) {
    (void)ray;
    const fpk_query *query = *(const fpk_query **)data;
    return query->accept(query->context, hit, 0);
}

void fpki_select_pick_packet(const fpki_select_context *context, const fpk_ray *rays,
                             uint32_t row_count, fpk_hit *hits) {
    const fpk_query *callers = context->query;
    fpk_query query = *callers;
    query.accept = query.accept != NULL ? accept_as_ray_0 : NULL;
    query.context = (void *)&callers;
    fpki_pick_tile(&(fpki_ray_request){NULL, context->scene, &query, rays}, row_count, hits);
}

bool fpki_select_ray_is_hidden(const fpki_select_context *context, const fpk_ray *ray, float t_max,
                               uint32_t priority,
                               bool (*hides)(void *data, const fpk_hit *hit, size_t ray),
                               void *data) {
    fpk_ray shortened = *ray;
    shortened.t_max = t_max;
    fpk_query query = *context->query;
    query.accept = hides;
    query.context = data;
    query.opaque_layers = 0;
    return (priority == 0 && fpki_ray_is_occluded(context->scene, &shortened, &query)) ||
           fpki_ray_hits_overlay(context->scene, ray, &query);
}
