// Checks that fail the row they are in.
#pragma once

#include <fastpick/types.h>

#include <stdexcept>

namespace bench {

inline void require(bool holds, const char *failure) {
    if (!holds) {
        throw std::runtime_error(failure);
    }
}

inline void require_ok(fpk_status status) {
    if (status != FPK_OK) {
        throw std::runtime_error(std::string("fastpick: ") + fpk_status_string(status));
    }
}

} // namespace bench
