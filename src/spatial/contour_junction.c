#include "spatial/contour_junction.h"

#include "core/radix_sort.h"

/* Returns 31 bits that grow with a direction's angle, counter-clockwise about the normal. */
static uint32_t pseudo_angle(vec3d direction, vec3d normal) {
    const double d[3] = {direction.x, direction.y, direction.z};
    const double n[3] = {normal.x, normal.y, normal.z};
    size_t axis = fabs(n[1]) > fabs(n[0]);
    axis = fabs(n[2]) > fabs(n[axis]) ? 2 : axis;
    const double x = d[(axis + 1) % 3];
    const double y = n[axis] < 0 ? -d[(axis + 2) % 3] : d[(axis + 2) % 3];
    const double cosine = x / (fabs(x) + fabs(y));
    const double quarters = y < 0 ? 3 + cosine : 1 - cosine;
    return quarters < 4 ? (uint32_t)(quarters * 0x1p29) : 0; /* a NaN gives 0 too */
}

static bool is_start(uint32_t end) {
    return end % 2 == 0;
}

/* Of segments that coincide, those that arrive come first, and then the smaller primitive. */
static void sort_by_angle(const fpki_junction *junction, const fpki_contour_end *ends,
                          vec3d normal) {
    uint64_t *items = junction->items;
    for (uint32_t i = 0; i < junction->count; i++) {
        items[i] |= (uint64_t)ends[items[i]].primitive << 32;
    }
    fpki_sort_by_upper_half(items, junction->count, junction->scratch);
    for (uint32_t i = 0; i < junction->count; i++) {
        const uint32_t end = (uint32_t)items[i];
        const vec3d direction =
            vec3d_sub(vec3d_from(ends[end ^ 1].position), vec3d_from(ends[end].position));
        items[i] = (uint64_t)(2 * pseudo_angle(direction, normal) + is_start(end)) << 32 | end;
    }
    fpki_sort_by_upper_half(items, junction->count, junction->scratch);
}

/* A solid lies to the left of its contour. So around the point, a segment that leaves opens a wedge
 * of solid and one that arrives closes it, and they match as parentheses do. */
void fpki_junction_pair_ends(const fpki_junction *junction, const fpki_contour_end *ends,
                             vec3d normal, uint32_t none, uint32_t *partners) {
    sort_by_angle(junction, ends, normal);
    uint64_t *stack = junction->items;
    uint32_t size = 0;
    for (uint32_t i = 0; i < junction->count; i++) {
        const uint32_t end = (uint32_t)junction->items[i];
        if (!is_start(end) && size > 0 && is_start((uint32_t)stack[size - 1])) {
            partners[end] = (uint32_t)stack[--size];
            partners[partners[end]] = end;
        } else {
            stack[size++] = end;
        }
    }
    /* What is left are the wedges across the angle 0, and the ends that are wound the wrong way. */
    for (uint32_t i = 0; i < size; i++) {
        partners[stack[i]] = 2 * i + 1 == size ? none : (uint32_t)stack[size - 1 - i];
    }
}
