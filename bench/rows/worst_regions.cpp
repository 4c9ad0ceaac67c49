// Region queries of the kinds that cost most: long lassos, capsules, hidden lines and large views.
#include "harness/require.h"
#include "inputs/region_scenes.h"
#include "inputs/scene_parts.h"
#include "inputs/scenes.h"
#include "rows/pickers.h"
#include "rows/rows.h"

#include <algorithm>

namespace bench {
namespace {

using Objects = std::vector<fpk_object>;

// A lasso or, with no points, a rectangle.
struct Region {
    fpk_rect rect{};
    Lasso lasso{};
};

// The pixel centres of as many rows as a batch takes in one packet.
using Strip = std::vector<fpk_vec2>;
constexpr size_t strip_rows = 8;

// The rectangle's height is a multiple of a strip's.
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

class Selector {
  public:
    Selector(const fpk_scene *scene, const fpk_camera &camera, size_t capacity)
        : scene_(scene), camera_(camera), objects_(capacity) {
    }

    size_t run(const Region &region, fpk_select_mode mode) {
        size_t count = 0;
        require_ok(region.lasso.empty()
                       ? fpk_scene_select_rect(scene_, &camera_, region.rect, mode, nullptr,
                                               objects_.data(), objects_.size(), &count)
                       : fpk_scene_select_lasso(scene_, &camera_, region.lasso.data(),
                                                region.lasso.size(), mode, nullptr, objects_.data(),
                                                objects_.size(), &count));
        return count;
    }

    Objects selected(const Region &region, fpk_select_mode mode) {
        const auto count = static_cast<ptrdiff_t>(run(region, mode));
        return {objects_.begin(), objects_.begin() + count};
    }

    // The objects of those hits at a rectangle's pixel centres that pass a test.
    template <typename Test> [[nodiscard]] Objects picked(fpk_rect rect, const Test &passes) {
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

    [[nodiscard]] Objects picked(fpk_rect rect) {
        return picked(rect, [](const fpk_hit &) { return true; });
    }

    // One strip in four stands for the rest, and the hits are not even merged into a list.
    [[nodiscard]] Contender pixel_picks(fpk_rect rect) {
        const std::vector<Strip> strips = strips_of(rect, 4);
        const Work round = [strips, this] {
            for (const Strip &strip : strips) {
                pick(strip);
            }
        };
        return {"picking every pixel", round,
                static_cast<double>(strips.size() * strip_rows) / rect.height};
    }

    [[nodiscard]] const fpk_camera &camera() const {
        return camera_;
    }

  private:
    void pick(const Strip &strip) {
        rays_.resize(strip.size());
        hits_.resize(strip.size());
        require_ok(fpk_camera_rays(&camera_, strip.data(), strip.size(), rays_.data()));
        require_ok(fpk_scene_pick_batch(scene_, rays_.data(), rays_.size(), nullptr, hits_.data()));
    }

    const fpk_scene *scene_;
    fpk_camera camera_;
    Objects objects_;
    Rays rays_;
    std::vector<fpk_hit> hits_;
};

bool includes(const Objects &whole, const Objects &part) {
    return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

// No peer has lassos, so plain picks check one: what shows inside it touches it, and what shows
// outside it is not enclosed.
void check_lasso(Selector &selector, const Lasso &lasso) {
    const fpk_rect rect = central_window(selector.camera(), 960, 96);
    const auto shown_on = [&](Side side) {
        return selector.picked(rect, [&](const fpk_hit &hit) {
            return side_of(lasso, selector.camera(), hit.position) == side;
        });
    };
    const Objects touching = selector.selected({.lasso = lasso}, FPK_SELECT_TOUCHING);
    const Objects enclosed = selector.selected({.lasso = lasso}, FPK_SELECT_ENCLOSED);
    const Objects inside = shown_on(Side::Inside), outside = shown_on(Side::Outside);
    require(!inside.empty(), "nothing shows in the lasso, so the comparison proves nothing");
    require(includes(touching, inside) && includes(touching, enclosed),
            "an object in the lasso was left out");
    require(std::none_of(outside.begin(), outside.end(),
                         [&](fpk_object object) {
                             return std::binary_search(enclosed.begin(), enclosed.end(), object);
                         }),
            "an object that shows outside the lasso is enclosed");
}

// The peer is the cost that the query may have: some times that of a friendlier one.
Result time_against_multiple(const Options &options, const Work &ours, int times,
                             const std::string &name, const Work &friendly) {
    Result result = time_interleaved(
        options,
        {{"fastpick", ours}, {std::to_string(times) + " times " + name, friendly, 1.0 / times}});
    result.note = format_number(times / result.ratio()) + " times " + name;
    return result;
}

// TOUCHING and ENCLOSED, one after the other.
Work both_modes(Selector &selector, const Region &region) {
    return [&selector, region] {
        selector.run(region, FPK_SELECT_TOUCHING);
        selector.run(region, FPK_SELECT_ENCLOSED);
    };
}

Result capsule_lasso(const Options &options, size_t count) {
    const SceneHandle capsules = round_shapes(FPK_SHAPE_CAPSULE, count),
                      spheres = round_shapes(FPK_SHAPE_SPHERE, count);
    Selector ours(capsules.get(), fixed_camera(), count),
        friendly(spheres.get(), fixed_camera(), count);
    const Region ring = {.lasso = ring_lasso()};
    check_lasso(ours, ring.lasso);
    return time_against_multiple(options, both_modes(ours, ring), 5, "spheres",
                                 both_modes(friendly, ring));
}

Result far_lasso(const Options &options, size_t count) {
    constexpr float offset = 1e5F;
    const SceneHandle moved = moved_balls(count, offset), home = moved_balls(count, 0);
    Selector ours(moved.get(), moved_camera(offset), count),
        friendly(home.get(), fixed_camera(), count);
    const Region region = {.lasso = wavy_lasso()};
    check_lasso(friendly, region.lasso);
    for (const fpk_select_mode mode : {FPK_SELECT_TOUCHING, FPK_SELECT_ENCLOSED}) {
        require(ours.selected(region, mode) == friendly.selected(region, mode),
                "the selection differs from that at the origin");
    }
    return time_against_multiple(options, both_modes(ours, region), 2, "at the origin",
                                 both_modes(friendly, region));
}

struct Field {
    explicit Field(size_t count) : world(tumbled_field(count)), ours(world) {
        ours.build();
    }

    [[nodiscard]] Selector selector(float width, float height) const {
        return {ours.scene(), camera_on(world.focus, Viewpoint::Among, width, height),
                world.size()};
    }

    World world;
    Fastpick ours;
};

Result field_lasso(const Options &options, const Field &field, const Lasso &lasso, int times) {
    Selector selector = field.selector(1920, 1080);
    check_lasso(selector, lasso);
    return time_against_multiple(
        options, both_modes(selector, {.lasso = lasso}), times, "the rectangle",
        both_modes(selector, {central_window(selector.camera(), 960, 540)}));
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

Result visible_field(const Options &options, const Field &field) {
    const Selector selector = options.quick ? field.selector(240, 136) : field.selector(1920, 1080);
    return visible_against_picks(options, selector, selector.camera().viewport);
}

// `scale` is the screen's size, in screens of 1080p.
Result visible_screen(const Options &options, const SceneHandle &scene, size_t count, float scale) {
    fpk_camera camera = fixed_camera();
    camera.viewport =
        options.quick ? fpk_rect{0, 0, 384, 216} : fpk_rect{0, 0, 1920 * scale, 1080 * scale};
    return visible_against_picks(options, {scene.get(), camera, count}, camera.viewport);
}

// The two scenes have the same surfaces, with the same handles. Lines hide nothing, so both must
// select the surfaces that picks find.
Result visible_lines(const Options &options, SceneHandle (*make)(size_t, Lines), size_t count,
                     fpk_rect rect, bool lines_show) {
    const SceneHandle with = make(count, Lines::With), without = make(count, Lines::Without);
    Selector ours(with.get(), fixed_camera(), 2 * count),
        friendly(without.get(), fixed_camera(), count);
    const Objects surfaces = friendly.picked(rect),
                  selected = ours.selected({rect}, FPK_SELECT_VISIBLE);
    require(friendly.selected({rect}, FPK_SELECT_VISIBLE) == surfaces &&
                includes(selected, surfaces),
            "the selection is not what picking every pixel gives");
    require((selected.size() > surfaces.size()) == lines_show, "the wrong lines are selected");
    return time_against_multiple(
        options, [&] { ours.run({rect}, FPK_SELECT_VISIBLE); }, 2, "without lines",
        [&] { friendly.run({rect}, FPK_SELECT_VISIBLE); });
}

// The floors hold at a factor of 1, and the rows at 10 are only reported.
void add_rows(Suite &suite, size_t factor) {
    const Options &options = suite.options;
    const auto add = [&](const std::string &name, Target target,
                         const std::function<Result()> &measure) {
        suite.add("worst/region/" + name + (factor > 1 ? "_10x" : ""),
                  factor > 1 ? Target{} : target, measure);
    };
    const auto field = [&suite, factor]() -> const Field & {
        return suite.shared("region field " + std::to_string(factor), [&] {
            return std::make_shared<Field>(scaled(suite.options, factor * 100000));
        });
    };
    const fpk_rect middle = {808, 388, 304, 304};
    const fpk_rect screen = options.quick ? middle : fixed_camera().viewport;
    add("lasso_over_capsules", {1}, [=, &options] { return capsule_lasso(options, factor * 100); });
    add("lasso_500_points", {1},
        [=, &options] { return field_lasso(options, field(), wavy_lasso(), 3); });
    add("lasso_scribble", {1},
        [=, &options] { return field_lasso(options, field(), scribble(), 10); });
    add("lasso_far_from_origin", {1},
        [=, &options] { return far_lasso(options, scaled(options, factor * 100000)); });
    add("visible_1080p", {2, 10}, [=, &options] { return visible_field(options, field()); });
    add("visible_4k_small_object", {20},
        [=, &options] { return visible_screen(options, small_ball(factor * 512), 1, 2); });
    for (const auto &row : {std::pair{"visible_4k_skydome", Scenery::Skydome},
                            std::pair{"visible_4k_overlay_arrow", Scenery::OverlayArrow},
                            std::pair{"visible_4k_flattened_ground", Scenery::FlattenedGround}}) {
        add(row.first, {20}, [=, &options] {
            return visible_screen(options, small_ball_with(row.second, factor * 512), 2, 2);
        });
    }
    add("visible_struts", {20},
        [=, &options] { return visible_screen(options, struts(factor * 300), factor * 300, 1); });
    add("visible_edge_lines", {1}, [=, &options] {
        return visible_lines(options, edged_parts, scaled(options, factor * 10000), screen, true);
    });
    add("visible_hidden_lines", {1}, [=, &options] {
        return visible_lines(options, lines_behind_wall, scaled(options, factor * 100000), middle,
                             false);
    });
    add("visible_long_hidden_lines", {1}, [=, &options] {
        return visible_lines(options, long_lines_behind_wall, scaled(options, factor * 100000),
                             middle, false);
    });
}

} // namespace

void add_worst_region_rows(Suite &suite) {
    add_rows(suite, 1);
    if (suite.options.large) {
        add_rows(suite, 10);
    }
}

} // namespace bench
