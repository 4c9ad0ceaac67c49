/* What C17 lacks and every compiler spells its own way. */
#ifndef FPK_CORE_COMPILER_H
#define FPK_CORE_COMPILER_H

#include <stddef.h>
#include <stdint.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "fastpick's error bounds and NaN checks need IEEE arithmetic: build it without fast-math"
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

#define FPKI_INLINE static __forceinline
#define FPKI_NOINLINE __declspec(noinline)

#define FPKI_UNLIKELY(condition) (condition)

/* `bits` is not 0. */
FPKI_INLINE uint32_t fpki_lowest_bit(uint64_t bits) {
    unsigned long index = 0;
    if (_BitScanForward(&index, (uint32_t)bits)) {
        return index;
    }
    _BitScanForward(&index, (uint32_t)(bits >> 32));
    return index + 32;
}

/* Without POPCNT, which SSE2 does not promise. */
FPKI_INLINE uint32_t fpki_count_bits(uint64_t bits) {
    bits -= (bits >> 1) & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + ((bits >> 2) & 0x3333333333333333U);
    return (uint32_t)((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U) >> 56);
}

FPKI_INLINE void fpki_prefetch(const void *address) {
#if defined(_M_ARM64)
    __prefetch(address);
#else
    _mm_prefetch((const char *)address, _MM_HINT_T0);
#endif
}

#else

/* Without optimisation, forced inlining would give each call its own stack space. Sanitizer
 * builds do without it too, and compile three times as fast. */
#if defined(__OPTIMIZE__) && !defined(FPK_NO_FORCED_INLINE)
#define FPKI_INLINE static inline __attribute__((always_inline))
#else
#define FPKI_INLINE static inline
#endif
#define FPKI_NOINLINE __attribute__((noinline))

#define FPKI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* `bits` is not 0. */
FPKI_INLINE uint32_t fpki_lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}
FPKI_INLINE uint32_t fpki_count_bits(uint64_t bits) {
    return (uint32_t)__builtin_popcountll(bits);
}
FPKI_INLINE void fpki_prefetch(const void *address) {
    __builtin_prefetch(address);
}

#endif

enum { FPKI_CACHE_LINE = 64 };

FPKI_INLINE void fpki_prefetch_bytes(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += FPKI_CACHE_LINE) {
        fpki_prefetch((const char *)start + offset);
    }
}

#endif
