// Region queries of the kinds that cost most: long lassos, capsules, hidden lines and large views.
#include "harness/require.h"
#include "inputs/region_scenes.h"
#include "inputs/scene_parts.h"
#include "inputs/scenes.h"
#include "rows/rows.h"
#include "rows/selector.h"

namespace bench {
namespace {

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
    require(!share_an_object(outside, enclosed),
            "an object that shows outside the lasso is enclosed");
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

Result field_lasso(const Options &options, const Field &field, const Lasso &lasso, int times) {
    Selector selector = field.selector(1920, 1080);
    check_lasso(selector, lasso);
    return time_against_multiple(
        options, both_modes(selector, {.lasso = lasso}), times, "the rectangle",
        both_modes(selector, {central_window(selector.camera(), 960, 540)}));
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
    const auto field = [&suite, factor]() -> const Field & { return shared_field(suite, factor); };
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
