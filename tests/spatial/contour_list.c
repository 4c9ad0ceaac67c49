#include "contour_list.h"

typedef struct loose_end {
    fpk_object object;
    fpk_vec3 position;
    uint32_t padding;
} loose_end;

bool same_point(fpk_vec3 a, fpk_vec3 b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

fpk_plane plane_through(vec3l point, fpk_vec3 normal) {
    return (fpk_plane){normal, (float)-vec3l_dot(to_vec3l(normal), point)};
}

static int by_bytes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(loose_end));
}

/* Returns the length of the contour that starts at `first`. */
static size_t check_contour(const fpk_segment *first, size_t available, vec3l normal, real *area) {
    const vec3l origin = to_vec3l(first->a);
    size_t length = 0;
    *area = 0;
    for (const fpk_segment *s = first;
         length < available && s->object == first->object && s->contour == first->contour;
         s++, length++) {
        ASSERT(vec3l_distance(to_vec3l(s->a), to_vec3l(s->b)) > 0);
        ASSERT(length == 0 || same_point(s->a, s[-1].b));
        *area += vec3l_dot(normal, vec3l_cross(vec3l_sub(to_vec3l(s->a), origin),
                                               vec3l_sub(to_vec3l(s->b), origin))) /
                 2;
    }
    return length;
}

static void check_contours(contour_list *list, vec3l normal) {
    loose_end *ends = test_array(2 * list->count, sizeof *ends);
    size_t end_count = 0;
    for (size_t i = 0; i < list->count;) {
        const fpk_segment *first = &list->segments[i];
        const bool starts_object = i == 0 || first[-1].object < first->object;
        ASSERT(starts_object || first[-1].object == first->object);
        ASSERT(first->contour == (starts_object ? 0 : first[-1].contour + 1));
        real area = 0;
        i += check_contour(first, list->count - i, normal, &area);
        if (same_point(first->a, list->segments[i - 1].b)) {
            list->closed_count++;
            list->area += area;
        } else {
            ends[end_count++] = (loose_end){first->object, first->a, 0};
            ends[end_count++] = (loose_end){first->object, list->segments[i - 1].b, 0};
        }
    }
    list->open_count = end_count / 2;
    qsort(ends, end_count, sizeof *ends, by_bytes);
    for (size_t i = 1; i < end_count; i++) {
        ASSERT(by_bytes(&ends[i - 1], &ends[i]) != 0);
    }
    free(ends);
}

static void check_repeat(const fpk_scene *scene, fpk_plane plane, const fpk_query *query,
                         const contour_list *list, size_t capacity) {
    fpk_segment *again = test_array(capacity, sizeof *again);
    size_t count = 0;
    ASSERT_OK(fpk_scene_section(scene, plane, query, again, capacity, &count));
    ASSERT(count == list->count && memcmp(again, list->segments, capacity * sizeof *again) == 0);
    free(again);
}

contour_list checked_section(const fpk_scene *scene, fpk_plane plane, const fpk_query *query) {
    contour_list list = {0};
    ASSERT_OK(fpk_scene_section(scene, plane, query, NULL, 0, &list.count));
    list.segments = test_array(list.count, sizeof *list.segments);
    ASSERT_OK(fpk_scene_section(scene, plane, query, list.segments, list.count, &(size_t){0}));
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        check_repeat(scene, plane, query, &list, list.count);
    }
    check_repeat(scene, plane, query, &list, list.count * 2 / 3);
    check_contours(&list, vec3l_unit(to_vec3l(plane.normal)));
    return list;
}

contour_list section_summary(tracked_object object, fpk_plane plane, const fpk_query *query) {
    tracked_scene world = scene_with(object);
    contour_list list = checked_section(world.scene, plane, query);
    tracked_scene_free(&world);
    free(list.segments);
    list.segments = NULL;
    return list;
}
