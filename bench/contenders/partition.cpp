#include "contenders/partition.h"

#include <algorithm>
#include <span>

namespace bench {
namespace {

struct Member {
    vec3s position;
    uint32_t object;
};

size_t longest_axis(std::span<const Member> members) {
    fpk_box box = aabb_empty();
    for (const Member &member : members) {
        box = aabb_grow(box, to_fpk(member.position));
    }
    const vec3s extent = glms_vec3_sub(to_cglm(box.max), to_cglm(box.min));
    return static_cast<size_t>(std::max_element(extent.raw, extent.raw + 3) - extent.raw);
}

// Splits as a k-d tree does, and appends the slot at which each region ends.
void split(std::span<Member> members, size_t region_count, std::vector<uint32_t> &ends) {
    if (region_count == 1) {
        ends.push_back(ends.back() + static_cast<uint32_t>(members.size()));
        return;
    }
    const size_t axis = longest_axis(members);
    const size_t left_regions = region_count / 2;
    const size_t left_size = members.size() * left_regions / region_count;
    std::nth_element(members.begin(), members.begin() + static_cast<ptrdiff_t>(left_size),
                     members.end(), [axis](const Member &a, const Member &b) {
                         return a.position.raw[axis] < b.position.raw[axis];
                     });
    split(members.first(left_size), left_regions, ends);
    split(members.subspan(left_size), region_count - left_regions, ends);
}

} // namespace

Partition::Partition(const World &world, size_t region_count)
    : first_slots_{0}, objects_(world.size()), slots_(world.size()), regions_(world.size()) {
    std::vector<Member> members(world.size());
    for (uint32_t object = 0; object < members.size(); ++object) {
        members[object] = {to_cglm(world.position(object)), object};
    }
    split(members, region_count, first_slots_);
    for (uint32_t region = 0; region < region_count; ++region) {
        for (uint32_t slot = first_slots_[region]; slot < first_slots_[region + 1]; ++slot) {
            const uint32_t object = members[slot].object;
            objects_[slot] = object;
            slots_[object] = slot;
            regions_[object] = region;
        }
    }
}

std::vector<uint32_t> Partition::regions_of(const Moved &objects) const {
    std::vector<bool> touched(region_count());
    for (const uint32_t object : objects) {
        touched[regions_[object]] = true;
    }
    std::vector<uint32_t> regions;
    for (uint32_t region = 0; region < region_count(); ++region) {
        if (touched[region]) {
            regions.push_back(region);
        }
    }
    return regions;
}

} // namespace bench
