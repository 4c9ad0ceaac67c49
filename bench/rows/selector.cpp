#include "rows/selector.h"

#include "harness/require.h"
#include "inputs/scenes.h"

#include <algorithm>

namespace bench {
namespace {

// The pixel centres of as many rows as a batch takes in one packet.
using Strip = std::vector<fpk_vec2>;
constexpr size_t strip_rows = 8;

std::vector<Strip> strips_of(fpk_rect rect, size_t step) {
    const auto width = static_cast<size_t>(rect.width);
    std::vector<Strip> strips;
    for (size_t top = 0; top < static_cast<size_t>(rect.height); top += step * strip_rows) {
        Strip &strip = strips.emplace_back();
        for (size_t y = top; y < top + strip_rows; ++y) {
            for (size_t x = 0; x < width; ++x) {
                strip.push_back(
                    {rect.x + static_cast<float>(x) + 0.5F, rect.y + static_cast<float>(y) + 0.5F});
            }
        }
    }
    return strips;
}

} // namespace

size_t Selector::run(const Region &region, fpk_select_mode mode) {
    size_t count = 0;
    const Lasso &points = region.lasso;
    const fpk_region area = {region.shape.value_or(FPK_REGION_RECT),
                             region.radius,
                             region.rect,
                             points.data(),
                             points.size(),
                             {}};
    require_ok(points.empty() || region.shape
                   ? fpk_scene_select(scene_, &camera_, &area, mode, &query_, objects_.data(),
                                      objects_.size(), &count)
                   : fpk_scene_select_lasso(scene_, &camera_, points.data(), points.size(), mode,
                                            &query_, objects_.data(), objects_.size(), &count));
    return count;
}

Objects Selector::selected(const Region &region, fpk_select_mode mode) {
    const auto count = static_cast<ptrdiff_t>(run(region, mode));
    return {objects_.begin(), objects_.begin() + count};
}

Objects Selector::picked(fpk_rect rect, const std::function<bool(const fpk_hit &)> &passes) {
    Objects found;
    for (const Strip &strip : strips_of(rect, 1)) {
        pick(strip);
        for (const fpk_hit &hit : hits_) {
            if (hit.found && (found.empty() || found.back() != hit.object) && passes(hit)) {
                found.push_back(hit.object);
            }
        }
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

Objects Selector::picked(fpk_rect rect) {
    return picked(rect, [](const fpk_hit &) { return true; });
}

Contender Selector::pixel_picks(fpk_rect rect) {
    const std::vector<Strip> strips = strips_of(rect, 4);
    const Work round = [strips, this] {
        for (const Strip &strip : strips) {
            pick(strip);
        }
    };
    return {"picking every pixel", round,
            static_cast<double>(strips.size() * strip_rows) / rect.height};
}

void Selector::pick(const Strip &strip) {
    rays_.resize(strip.size());
    hits_.resize(strip.size());
    require_ok(fpk_camera_rays(&camera_, strip.data(), strip.size(), rays_.data()));
    require_ok(fpk_scene_pick_batch(scene_, rays_.data(), rays_.size(), &query_, hits_.data()));
}

Field::Field(size_t count) : world(tumbled_field(count)), ours(world) {
    ours.build();
}

Selector Field::selector(float width, float height, const fpk_query &query) const {
    return {ours.scene(), camera_on(world.focus, Viewpoint::Among, width, height), world.size(),
            query};
}

const Field &shared_field(Suite &suite, size_t factor) {
    return suite.shared("region field " + std::to_string(factor), [&] {
        return std::make_shared<Field>(scaled(suite.options, factor * 100000));
    });
}

bool includes(const Objects &whole, const Objects &part) {
    return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

bool share_an_object(const Objects &first, const Objects &second) {
    return std::any_of(first.begin(), first.end(), [&](fpk_object object) {
        return std::binary_search(second.begin(), second.end(), object);
    });
}

Work both_modes(Selector &selector, const Region &region) {
    return [&selector, region] {
        selector.run(region, FPK_SELECT_TOUCHING);
        selector.run(region, FPK_SELECT_ENCLOSED);
    };
}

Result time_against_multiple(const Options &options, const Work &ours, int times,
                             const std::string &name, const Work &friendly) {
    Result result = time_interleaved(
        options,
        {{"fastpick", ours}, {std::to_string(times) + " times " + name, friendly, 1.0 / times}});
    result.note = format_number(times / result.ratio()) + " times " + name;
    return result;
}

Result visible_against_picks(const Options &options, Selector selector, fpk_rect rect) {
    const Objects selected = selector.selected({rect}, FPK_SELECT_VISIBLE);
    require(!selected.empty() && selected == selector.picked(rect),
            "the selection is not what picking every pixel gives");
    Result result =
        time_interleaved(options, {{"fastpick", [&] { selector.run({rect}, FPK_SELECT_VISIBLE); }},
                                   selector.pixel_picks(rect)});
    result.note = std::to_string(selected.size()) + " objects selected";
    return result;
}

} // namespace bench
