/* The check on the `reserved` field of a public struct. */
#ifndef FPK_CORE_RESERVED_H
#define FPK_CORE_RESERVED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool fpki_is_zero(const uint64_t *reserved, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= reserved[i];
    }
    return bits == 0;
}

#endif
