/* The few atomic operations that the library needs. MSVC's C mode has no stdatomic.h. */
#ifndef FPK_CORE_ATOMIC_H
#define FPK_CORE_ATOMIC_H

#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

typedef volatile long fpki_atomic;

static inline uint32_t fpki_atomic_load(const fpki_atomic *atomic) {
    return (uint32_t)__iso_volatile_load32((const volatile int *)atomic);
}

static inline uint32_t fpki_atomic_exchange(fpki_atomic *atomic, uint32_t value) {
    return (uint32_t)_InterlockedExchange(atomic, (long)value);
}

static inline uint32_t fpki_atomic_add(fpki_atomic *atomic, int32_t amount) {
    return (uint32_t)_InterlockedExchangeAdd(atomic, amount);
}

static inline void fpki_atomic_set_if_zero(fpki_atomic *atomic, uint32_t value) {
    (void)_InterlockedCompareExchange(atomic, (long)value, 0);
}

#else
#include <stdatomic.h>

typedef _Atomic uint32_t fpki_atomic;

/* The load is relaxed: it orders no other memory access. */
static inline uint32_t fpki_atomic_load(const fpki_atomic *atomic) {
    return atomic_load_explicit(atomic, memory_order_relaxed);
}

/* Exchange and add return the old value, and are sequentially consistent. */
static inline uint32_t fpki_atomic_exchange(fpki_atomic *atomic, uint32_t value) {
    return atomic_exchange(atomic, value);
}

static inline uint32_t fpki_atomic_add(fpki_atomic *atomic, int32_t amount) {
    return atomic_fetch_add(atomic, (uint32_t)amount);
}

static inline void fpki_atomic_set_if_zero(fpki_atomic *atomic, uint32_t value) {
    uint32_t zero = 0;
    (void)atomic_compare_exchange_strong(atomic, &zero, value);
}

#endif

#endif
