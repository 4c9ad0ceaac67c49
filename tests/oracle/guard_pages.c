/* The flat kernels read and write nothing outside their arrays. This needs mmap. */
#include "support/expect.h"
#include "support/runner.h"

#include <sys/mman.h>
#include <unistd.h>

enum { GUARDED_ARRAYS = FLAT_COLUMNS + 1 };

/* Every other page is closed, so that a vector load which ASan cannot see still faults. */
static char *map_guarded_pages(size_t page) {
    char *pages =
        mmap(NULL, (2 * GUARDED_ARRAYS + 1) * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ASSERT(pages != MAP_FAILED); // NOLINT(performance-no-int-to-ptr): POSIX's own macro
    for (size_t i = 0; i < GUARDED_ARRAYS; i++) {
        ASSERT(mprotect(pages + (2 * i + 1) * page, page, PROT_READ | PROT_WRITE) == 0);
    }
    return pages;
}

/* Returns whether the ray hits. */
static bool compare_guarded(const flat_set *set, const fpk_ray *ray, char *first, size_t stride) {
    const size_t bytes = set->count * sizeof(float);
    flat_set guarded = *set;
    for (size_t i = 0; i < FLAT_COLUMNS; i++) {
        guarded.columns[i] = memcpy(first + i * stride, set->columns[i], bytes);
    }
    void *t = first + FLAT_COLUMNS * stride;
    float expected[40];
    fpk_nearest nearest[2];
    ASSERT_OK(flat_distances(set, ray, expected));
    ASSERT_OK(flat_nearest(set, ray, &nearest[0]));
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        ASSERT_OK(flat_distances(&guarded, ray, t));
        ASSERT_OK(flat_nearest(&guarded, ray, &nearest[1]));
        ASSERT(memcmp(t, expected, bytes) == 0);
        ASSERT(nearest[0].index == nearest[1].index && nearest[0].t == nearest[1].t);
    }
    return nearest[0].found;
}

static void arrays_need_no_alignment_and_no_padding(void) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = map_guarded_pages(page);
    rng random = {6};
    size_t found = 0;
    for (uint32_t i = 0; i < 3 * 40; i++) {
        flat_set set = flat_random(&random, (flat_kind)(i % 3), i / 3, 1);
        const fpk_ray ray = rng_ray(&random, 1);
        found += compare_guarded(&set, &ray, pages + page, 2 * page);
        compare_guarded(&set, &ray, pages + 2 * page - set.count * sizeof(float), 2 * page);
        compare_guarded(&set, &ray, pages + page + 1 + i % 7, 2 * page);
        flat_free(&set);
    }
    ASSERT(found > 20);
    ASSERT(munmap(pages, (2 * GUARDED_ARRAYS + 1) * page) == 0);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(arrays_need_no_alignment_and_no_padding),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
