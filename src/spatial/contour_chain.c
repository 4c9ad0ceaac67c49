#include "spatial/contour_chain.h"

#include "core/memory.h"
#include "core/radix_sort.h"
#include "spatial/contour_junction.h"

/* A run of `path`. */
typedef struct contour {
    uint32_t begin, length;
    uint32_t first;   /* the place in the run of the segment that is listed first */
    bool is_reversed; /* it is listed against the order of the run */
} contour;

typedef struct chains {
    const fpki_contour_end *ends;
    uint32_t end_count; /* also stands for no end, which has a spare entry in the arrays by end */
    uint64_t *keys, *scratch; /* for sorting */
    contour *contours;
    uint32_t *table; /* a hash table of the last end at each position */
    uint32_t table_size;
    uint32_t *earlier;  /* by end: the one before it at the same position */
    uint32_t *partners; /* by end: the one at which its contour goes on */
    uint32_t *path;     /* the end by which each segment is entered, contour by contour */
    bool *is_walked;    /* by segment */
} chains;

/* Most positions have two ends, so the table is an eighth full, and few probes collide. */
enum { SLOTS_PER_END = 4, SPARE_ENDS = 2, PREFETCH_DISTANCE = 32 };
enum {
    BYTES_PER_END = 2 * sizeof(uint64_t) + sizeof(contour) / 2 +
                    (SLOTS_PER_END + 2) * sizeof(uint32_t) + sizeof(uint32_t) / 2 + sizeof(bool)
};

static chains lay_out(const fpki_contour_ends *list, void *block) {
    const size_t count = list->count;
    chains all = {.ends = list->ends, .end_count = list->count, .keys = block};
    all.scratch = all.keys + count;
    all.contours = (contour *)(all.scratch + count);
    all.table = (uint32_t *)(all.contours + count / 2);
    all.table_size = SLOTS_PER_END * list->count;
    all.earlier = all.table + all.table_size;
    all.partners = all.earlier + count + SPARE_ENDS;
    all.path = all.partners + count + SPARE_ENDS;
    all.is_walked = (bool *)(all.path + count / 2);
    return all;
}

/* ---- Finding each end's partner. */

static uint32_t first_slot(const fpk_vec3 *position, uint32_t table_size) {
    uint32_t bits[3];
    memcpy(bits, position, sizeof bits);
    const uint64_t sum = bits[0] * 0x9E3779B97F4A7C15U + bits[1] * 0xC2B2AE3D27D4EB4FU +
                         bits[2] * 0x165667B19E3779F9U;
    return (uint32_t)((sum >> 32) * table_size >> 32);
}

/* Makes partners of the ends that share a position. Returns whether more than two share any. */
static bool match_ends(const chains *all) {
    const uint32_t none = all->end_count;
    uint32_t *table = all->table;
    memset(table, 0xFF, all->table_size * sizeof *table);
    all->earlier[none] = none;
    /* Until an end's turn comes, its entry of `earlier` holds its first slot, to prefetch. */
    for (uint32_t end = 0; end < none; end++) {
        all->earlier[end] = first_slot(&all->ends[end].position, all->table_size);
    }
    bool has_junctions = false;
    for (uint32_t end = 0; end < none; end++) {
        fpki_prefetch(
            &table[all->earlier[end + PREFETCH_DISTANCE < none ? end + PREFETCH_DISTANCE : none]]);
        const fpk_vec3 *position = &all->ends[end].position;
        uint32_t slot = all->earlier[end];
        /* An empty slot gives the end itself, which spares a branch that cannot be predicted. */
        while (!fpki_same_position(&all->ends[table[slot] < end ? table[slot] : end].position,
                                   position)) {
            slot = slot + 1 < all->table_size ? slot + 1 : 0;
        }
        const uint32_t other = table[slot] < none ? table[slot] : none;
        table[slot] = end;
        has_junctions |= all->earlier[other] != none;
        all->earlier[end] = all->partners[end] = other;
        all->partners[other] = end;
    }
    return has_junctions;
}

static void resolve_junctions(const chains *all, vec3d normal) {
    const uint32_t none = all->end_count;
    for (uint32_t last = 0; last < none; last++) {
        /* The last end at a position is the only one whose partner comes before it. */
        if (all->earlier[all->earlier[last]] == none || all->partners[last] > last) {
            continue;
        }
        fpki_junction junction = {all->keys, 0, all->scratch};
        for (uint32_t end = last; end != none; end = all->earlier[end]) {
            junction.items[junction.count++] = end;
        }
        fpki_junction_pair_ends(&junction, all->ends, normal, none, all->partners);
    }
}

/* ---- Following the partners. */

/* Enters a segment by `start`, and goes on until the contour closes or ends. Returns its length. */
static uint32_t walk(const chains *all, uint32_t start, uint32_t *path) {
    uint32_t length = 0;
    uint32_t end = start;
    do {
        path[length++] = end;
        all->is_walked[end / 2] = true;
        end = all->partners[end ^ 1];
    } while (end != start && end != all->end_count);
    return length;
}

/* Records the contour through a segment, and returns its smallest primitive. The contour runs as
 * most of its triangles are wound, or on a tie as that primitive is. */
static uint32_t trace(const chains *all, uint32_t segment, uint32_t begin, contour *found) {
    uint32_t *path = all->path + begin;
    uint32_t length = walk(all, 2 * segment, path);
    const bool is_open = all->partners[path[length - 1] ^ 1] == all->end_count;
    if (is_open) {
        length = walk(all, path[length - 1] ^ 1, path);
    }
    uint64_t least = UINT64_MAX;
    uint32_t backwards = 0;
    for (uint32_t i = 0; i < length; i++) {
        const uint64_t key = (uint64_t)all->ends[path[i]].primitive << 32 | i;
        least = key < least ? key : least;
        backwards += path[i] % 2;
    }
    *found = (contour){begin, length, (uint32_t)least,
                       2 * backwards + path[(uint32_t)least] % 2 > length};
    if (is_open) {
        found->first = found->is_reversed ? length - 1 : 0;
    }
    return (uint32_t)(least >> 32);
}

/* Leaves the contours' numbers in the lower halves of the keys, in order. Returns their count. */
static uint32_t find_contours(const chains *all) {
    const uint32_t segment_count = all->end_count / 2;
    memset(all->is_walked, 0, segment_count * sizeof(bool));
    uint32_t count = 0;
    for (uint32_t segment = 0, walked = 0; walked < segment_count; segment++) {
        if (!all->is_walked[segment]) {
            all->keys[count] =
                (uint64_t)trace(all, segment, walked, &all->contours[count]) << 32 | count;
            walked += all->contours[count++].length;
        }
    }
    fpki_sort_by_upper_half(all->keys, count, all->scratch);
    return count;
}

static void append_contour(const chains *all, contour run, uint32_t number,
                           fpki_contour_output *output) {
    const size_t room = output->capacity - output->count;
    const size_t length = run.length < room ? run.length : room;
    const uint32_t step = run.is_reversed ? run.length - 1 : 1;
    const fpk_object object = output->object;
    fpk_segment *segments = output->segments + output->count;
    uint32_t place = run.first;
    for (size_t i = 0; i < length; i++) {
        const uint32_t end = all->path[run.begin + place] ^ run.is_reversed;
        segments[i] = (fpk_segment){object, all->ends[end].position, all->ends[end ^ 1].position,
                                    all->ends[end].primitive, number};
        place += step;
        place -= place >= run.length ? run.length : 0;
    }
    output->count += length;
}

static bool reserve(const fpki_contour_ends *list, fpki_chain_memory *memory) {
    if (list->count + SPARE_ENDS > memory->end_capacity) {
        fpki_chain_memory_release(list->allocator, memory);
        /* The spare room keeps ever larger meshes from allocating one by one. */
        const uint32_t capacity = list->count + list->count / 4 + SPARE_ENDS;
        *memory =
            (fpki_chain_memory){fpki_allocate(list->allocator, capacity, BYTES_PER_END), capacity};
    }
    return memory->block != NULL;
}

bool fpki_chain_contours(const fpki_contour_ends *list, vec3d normal, fpki_chain_memory *memory,
                         fpki_contour_output *output) {
    const size_t total = output->count + list->count / 2;
    if (list->count > 0 && output->count < output->capacity) {
        if (!reserve(list, memory)) {
            return false;
        }
        const chains all = lay_out(list, memory->block);
        if (match_ends(&all)) {
            resolve_junctions(&all, normal);
        }
        const uint32_t count = find_contours(&all);
        for (uint32_t i = 0; i < count; i++) {
            append_contour(&all, all.contours[(uint32_t)all.keys[i]], i, output);
        }
    }
    output->count = total;
    return true;
}

void fpki_chain_memory_release(const fpk_allocator *allocator, fpki_chain_memory *memory) {
    fpki_release(allocator, memory->block, memory->end_capacity, BYTES_PER_END);
}
