// A scene's objects, cut into compact regions of equal count.
#pragma once

#include "inputs/motion.h"

namespace bench {

// Objects are given slots, so that each region is one run of slots. An object that moves stays in
// its region.
class Partition {
  public:
    Partition(const World &world, size_t region_count);

    [[nodiscard]] uint32_t region_count() const {
        return static_cast<uint32_t>(first_slots_.size() - 1);
    }
    [[nodiscard]] uint32_t first_slot(uint32_t region) const {
        return first_slots_[region];
    }
    [[nodiscard]] uint32_t size(uint32_t region) const {
        return first_slots_[region + 1] - first_slots_[region];
    }
    [[nodiscard]] uint32_t slot_of(uint32_t object) const {
        return slots_[object];
    }

    // One region keeps the objects' order, so the ray rows pay for no look-up.
    [[nodiscard]] uint32_t object_at(uint32_t region, uint32_t index) const {
        return region_count() == 1 ? index : objects_[first_slots_[region] + index];
    }

    // Each once, in ascending order.
    [[nodiscard]] std::vector<uint32_t> regions_of(const Moved &objects) const;

  private:
    std::vector<uint32_t> first_slots_; // of each region, and then the count of slots
    std::vector<uint32_t> objects_;     // of each slot
    std::vector<uint32_t> slots_;       // of each object
    std::vector<uint32_t> regions_;     // of each object
};

} // namespace bench
