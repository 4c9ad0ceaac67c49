#include "selection.h"

#include "content_query.h"
#include "failure.h"

#include "support/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CLICK_HITS = 256 };

void selection_free(struct selection *selection) {
    free(selection->objects.handles);
    free(selection->in_region.handles);
}

fpk_query selection_query(const struct selection *selection, const struct viewer_scene *scene) {
    fpk_query query = content_query(scene);
    query.x_ray = selection->x_ray;
    return query;
}

const char *select_mode_name(fpk_select_mode mode) {
    static const char *const names[] = {[FPK_SELECT_TOUCHING] = "touching",
                                        [FPK_SELECT_ENCLOSED] = "enclosed",
                                        [FPK_SELECT_VISIBLE] = "visible"};
    return names[mode];
}

static fpk_hit pick_near(const struct viewer_scene *scene, const struct orbit *orbit,
                         fpk_vec2 cursor, const fpk_query *query) {
    fpk_hit hit = {0};
    succeeded(fpk_scene_pick_near(scene->pick_scene, &orbit->camera, cursor,
                                  PICK_RADIUS * orbit->screen.scale, query, &hit),
              "pick");
    return hit;
}

static double time_plain_pick(const struct viewer_scene *scene, const struct orbit *orbit,
                              fpk_vec2 cursor, const fpk_query *query) {
    fpk_ray ray;
    fpk_hit hit;
    if (!succeeded(fpk_camera_ray(&orbit->camera, cursor, &ray), "pick")) {
        return 0;
    }
    const double start = clock_seconds();
    succeeded(fpk_scene_pick(scene->pick_scene, &ray, query, &hit), "pick");
    return clock_seconds() - start;
}

void selection_hover(struct selection *selection, struct viewer_scene *scene,
                     const struct orbit *orbit, const fpk_vec2 *cursor) {
    fpk_hit hit = {0};
    if (cursor != NULL) {
        fpk_query query = selection_query(selection, scene);
        query.ignore_layers = 0;
        selection->pick_seconds = time_plain_pick(scene, orbit, *cursor, &query);
        const double start = clock_seconds();
        hit = pick_near(scene, orbit, *cursor, &query);
        selection->near_seconds = clock_seconds() - start;
    }
    if (hit.object != selection->hover.object) {
        if (selection->hover.found) {
            viewer_scene_set_highlight(scene, selection->hover.object, HIGHLIGHT_HOVERED, false);
        }
        if (hit.found) {
            viewer_scene_set_highlight(scene, hit.object, HIGHLIGHT_HOVERED, true);
        }
    }
    selection->hover = hit;
}

static void set_highlight_of_all(struct viewer_scene *scene, const struct object_list *list,
                                 enum highlight_flag flag, bool on) {
    for (size_t i = 0; i < list->count; i++) {
        viewer_scene_set_highlight(scene, list->handles[i], flag, on);
    }
}

void selection_clear(struct selection *selection, struct viewer_scene *scene) {
    set_highlight_of_all(scene, &selection->objects, HIGHLIGHT_SELECTED, false);
    selection->objects.count = 0;
    selection->hit = (fpk_hit){0};
}

bool selection_add(struct selection *selection, struct viewer_scene *scene, fpk_object handle) {
    if ((scene->objects[viewer_scene_index(scene, handle)].highlight_flags & HIGHLIGHT_SELECTED) !=
        0) {
        return false;
    }
    struct object_list *list = &selection->objects;
    list->handles = reserve(list->handles, &list->capacity, list->count + 1, sizeof handle);
    list->handles[list->count++] = handle;
    viewer_scene_set_highlight(scene, handle, HIGHLIGHT_SELECTED, true);
    return true;
}

static void remove_object(struct selection *selection, struct viewer_scene *scene,
                          fpk_object handle) {
    struct object_list *list = &selection->objects;
    for (size_t i = 0; i < list->count; i++) {
        if (list->handles[i] == handle) {
            list->handles[i] = list->handles[--list->count];
        }
    }
    viewer_scene_set_highlight(scene, handle, HIGHLIGHT_SELECTED, false);
}

/* The hit of fpk_scene_pick_near, then the other objects in reach, hidden or not. */
static size_t hits_under(const struct selection *selection, const struct viewer_scene *scene,
                         const struct orbit *orbit, fpk_vec2 cursor, fpk_hit hits[MAX_CLICK_HITS]) {
    fpk_query query = selection_query(selection, scene);
    hits[0] = pick_near(scene, orbit, cursor, &query);
    if (!hits[0].found) {
        return 0;
    }
    query.ignore_objects = &hits[0].object;
    query.ignore_object_count = 1;
    query.x_ray = true;
    size_t others = 0;
    succeeded(fpk_scene_pick_near_all(scene->pick_scene, &orbit->camera, cursor,
                                      PICK_RADIUS * orbit->screen.scale, &query, hits + 1,
                                      MAX_CLICK_HITS - 1, &others),
              "pick");
    return others < MAX_CLICK_HITS ? others + 1 : MAX_CLICK_HITS;
}

static float distance_between(fpk_vec2 a, fpk_vec2 b) {
    return hypotf(a.x - b.x, a.y - b.y);
}

void selection_click(struct selection *selection, struct viewer_scene *scene,
                     const struct orbit *orbit, fpk_vec2 cursor, bool extend) {
    fpk_hit hits[MAX_CLICK_HITS];
    const size_t count = hits_under(selection, scene, orbit, cursor, hits);
    size_t depth = 0;
    if (!extend) {
        const bool again = distance_between(cursor, selection->click) <= 3 * orbit->screen.scale;
        for (size_t i = 0; again && i < count; i++) {
            depth = hits[i].object == selection->hit.object ? (i + 1) % count : depth;
        }
        selection_clear(selection, scene);
    }
    selection->click = cursor;
    selection->depth = depth;
    selection->depth_count = count;
    selection->hit = hits[depth];
    if (count > 0 && !selection_add(selection, scene, hits[depth].object)) {
        remove_object(selection, scene, hits[depth].object);
        selection->hit = (fpk_hit){0};
    }
}

static int compare_handles(const void *a, const void *b) {
    const fpk_object first = *(const fpk_object *)a;
    const fpk_object second = *(const fpk_object *)b;
    return (first > second) - (first < second);
}

void selection_sort(struct selection *selection) {
    if (selection->objects.count > 1) {
        qsort(selection->objects.handles, selection->objects.count, sizeof(fpk_object),
              compare_handles);
    }
}

void selection_carry_hit(struct selection *selection, const mat4s *motion) {
    fpk_hit *hit = &selection->hit;
    hit->position = to_fpk(glms_mat4_mulv3(*motion, to_cglm(hit->position), 1));
    hit->normal = to_fpk(glms_mat4_mulv3(*motion, to_cglm(hit->normal), 0));
}

void selection_preview(struct selection *selection, struct viewer_scene *scene,
                       const fpk_camera *camera, const fpk_region *region) {
    const fpk_query query = content_query(scene);
    struct object_list *found = &selection->in_region;
    set_highlight_of_all(scene, found, HIGHLIGHT_IN_REGION, false);
    found->handles =
        reserve(found->handles, &found->capacity, scene->content_count, sizeof(fpk_object));
    const double start = clock_seconds();
    succeeded(fpk_scene_select(scene->pick_scene, camera, region, selection->mode, &query,
                               found->handles, found->capacity, &found->count),
              "select");
    selection->region_seconds = clock_seconds() - start;
    set_highlight_of_all(scene, found, HIGHLIGHT_IN_REGION, true);
}

void selection_accept_preview(struct selection *selection, struct viewer_scene *scene,
                              bool extend) {
    if (!extend) {
        selection_clear(selection, scene);
    }
    for (size_t i = 0; i < selection->in_region.count; i++) {
        selection_add(selection, scene, selection->in_region.handles[i]);
    }
    selection_cancel_preview(selection, scene);
}

void selection_cancel_preview(struct selection *selection, struct viewer_scene *scene) {
    set_highlight_of_all(scene, &selection->in_region, HIGHLIGHT_IN_REGION, false);
    selection->in_region.count = 0;
}
