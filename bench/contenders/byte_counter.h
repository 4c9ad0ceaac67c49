// Follows a library's allocations and releases.
#pragma once

#include <algorithm>
#include <cstddef>

namespace bench {

// It needs no lock, since the builds that are counted run on one thread.
struct ByteCounter {
    ptrdiff_t held = 0;
    ptrdiff_t peak = 0;

    // A release is negative.
    void add(ptrdiff_t bytes) {
        held += bytes;
        peak = std::max(peak, held);
    }
};

} // namespace bench
