#include "contours.h"

#include "support/aabb.h"

#include <stdlib.h>

/* The widest crack, as a share of the cut's diagonal: about a line's width, if it fills a page. */
#define CRACK_RATIO 5e-4F

bool same_point(fpk_vec3 a, fpk_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static float distance_between(fpk_vec3 a, fpk_vec3 b) {
    return vec3_length(glms_vec3_sub(to_cglm(a), to_cglm(b)));
}

/* The distance along a unit vector that is oblique, so that no wall has one key all over. */
static double sort_key_of(fpk_vec3 point) {
    return 0.36 * point.x + 0.48 * point.y + 0.8 * point.z;
}

static int compare_chains(const void *left, const void *right) {
    const chain *a = left;
    const chain *b = right;
    if (a->sort_key != b->sort_key) {
        return a->sort_key < b->sort_key ? -1 : 1;
    }
    return (a->first > b->first) - (a->first < b->first);
}

static size_t first_with_key_from(const chain_list *chains, double key) {
    size_t low = 0;
    for (size_t high = chains->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (chains->items[middle].sort_key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* The chain that starts nearest `end`, among `head` and those not taken; or NULL. */
static chain *find_next(const chain_list *chains, fpk_vec3 end, const chain *head) {
    const double key = sort_key_of(end);
    chain *nearest = NULL;
    float reach = chains->crack;
    for (size_t i = first_with_key_from(chains, key - reach);
         i < chains->count && chains->items[i].sort_key <= key + reach; i++) {
        chain *each = &chains->items[i];
        const float gap = distance_between(end, each->first->a);
        if ((!each->taken || each == head) && gap <= reach) {
            nearest = each;
            reach = gap;
        }
    }
    return nearest;
}

static void follow_contour(const chain_list *chains, chain *head) {
    head->starts_contour = head->taken = true;
    ptrdiff_t segment_count = 0;
    for (chain *tail = head; tail; tail = tail->next) {
        segment_count += tail->last - tail->first + 1;
        chain *next = find_next(chains, tail->last->b, segment_count >= 3 ? head : NULL);
        head->closed = next == head;
        if (next && next != head) {
            next->taken = true;
            tail->next = next;
        }
    }
}

chain_list contours_join(const fpk_segment *segments, size_t segment_count) {
    const size_t count = (size_t)(segments[segment_count - 1].contour - segments->contour) + 1;
    chain_list chains = {calloc(count, sizeof(chain)), count, 0};
    if (!chains.items) {
        return (chain_list){0};
    }
    fpk_box bounds = aabb_empty();
    for (const fpk_segment *at = segments; at < segments + segment_count; at++) {
        chain *each = &chains.items[at->contour - segments->contour];
        each->first = each->first ? each->first : at;
        each->last = at;
        each->sort_key = sort_key_of(each->first->a);
        each->taken = each->starts_contour = each->closed = same_point(each->first->a, at->b);
        bounds = aabb_grow(bounds, at->a);
    }
    chains.crack = CRACK_RATIO * aabb_diagonal(bounds);
    qsort(chains.items, chains.count, sizeof(chain), compare_chains);
    for (size_t i = 0; i < chains.count; i++) {
        if (!chains.items[i].taken) {
            follow_contour(&chains, &chains.items[i]);
        }
    }
    return chains;
}

/* An outer contour runs counter-clockwise, so a solid's cut has a positive area. */
static bool has_object_of_negative_area(const fpk_segment *segments, size_t count, vec3s normal) {
    double area = 0;
    for (size_t i = 0, first = 0; i < count; i++) {
        const vec3s apex = to_cglm(segments[first].a);
        area += glms_vec3_dot(normal, glms_vec3_cross(glms_vec3_sub(to_cglm(segments[i].a), apex),
                                                      glms_vec3_sub(to_cglm(segments[i].b), apex)));
        if (i + 1 == count || segments[i + 1].object != segments[i].object) {
            if (area < 0) {
                return true;
            }
            area = 0;
            first = i + 1;
        }
    }
    return false;
}

bool contours_make_one_solid(const chain_list *chains, const fpk_segment *segments,
                             size_t segment_count, fpk_vec3 normal) {
    bool share_a_contour = false;
    for (const chain *each = chains->items; each < chains->items + chains->count; each++) {
        if (each->starts_contour && !each->closed) {
            return false;
        }
        share_a_contour |= each->next && each->next->first->object != each->first->object;
    }
    return share_a_contour || has_object_of_negative_area(segments, segment_count, to_cglm(normal));
}
