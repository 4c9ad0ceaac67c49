/* What the library asks of the C library. The linker sends its calls to the __wrap_ functions. */
#include "core/memory.h"
#include "core/spin_lock.h"

#include <criterion/criterion.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
int __wrap_sched_yield(void);
int __wrap_posix_memalign(void **memory, size_t alignment, size_t size);
int __real_posix_memalign(void **memory, size_t alignment, size_t size);

static fpki_spin_lock lock;
static uint32_t yield_count;
static size_t last_size;

/* The lock's holder runs only when the waiter yields, as on a single CPU. */
int __wrap_sched_yield(void) {
    if (++yield_count == 3) {
        fpki_spin_lock_release(&lock);
    }
    return 0;
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size) {
    last_size = size;
    return __real_posix_memalign(memory, alignment, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

Test(spin_lock, a_waiter_yields_to_the_holder, .timeout = 60) {
    fpki_spin_lock_acquire(&lock);
    cr_assert_eq(yield_count, 0);
    fpki_spin_lock_acquire(&lock);
    cr_assert_eq(yield_count, 3);
    cr_assert_eq(fpki_atomic_load(&lock.is_locked), 1);
}

Test(memory, no_size_is_rounded_up) {
    const fpk_allocator system_allocator = {0};
    const size_t sizes[] = {1, 100, (2 << 20) - 1, (2 << 20) + 1, (5 << 20) + 3};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        void *memory = fpki_allocate(&system_allocator, sizes[i], 1);
        cr_assert(memory != NULL && (uintptr_t)memory % FPKI_CACHE_LINE == 0);
        cr_assert_eq(last_size, sizes[i]);
        fpki_release(&system_allocator, memory, sizes[i], 1);
    }
}
