// Brushes and non-zero lassos, and regions among icons and caps.
#include "harness/require.h"
#include "inputs/random.h"
#include "inputs/scene_parts.h"
#include "inputs/scenes.h"
#include "rows/rows.h"
#include "rows/selector.h"

#include <algorithm>

namespace bench {
namespace {

// A hand that turns gradually and moves `speed` pixels a sample, on whole pixels, within the middle
// 960 by 540.
Lasso hand_stroke(size_t count, float speed) {
    Random random(1);
    Lasso path;
    fpk_vec2 pen = {960, 540};
    float heading = 0;
    float turn = 0;
    while (path.size() < count) {
        heading += turn;
        turn = 0.9F * turn + random.between(-0.05F, 0.05F);
        const fpk_vec2 next = {pen.x + speed * std::cos(heading),
                               pen.y + speed * std::sin(heading)};
        if (std::abs(next.x - 960) < 480 && std::abs(next.y - 540) < 270) {
            pen = next;
            path.push_back({std::round(pen.x), std::round(pen.y)});
        }
    }
    return path;
}

// Each edge crosses a quarter of the others.
Lasso random_jumps(size_t count) {
    Random random(1);
    Lasso path(count);
    for (fpk_vec2 &point : path) {
        point = {random.between(480, 1440), random.between(270, 810)};
    }
    return path;
}

// By a loop over the whole path. A lasso has no side that is sure within `margin` of an edge.
Side side_of_path(const Region &region, fpk_vec2 p, float margin) {
    const bool is_brush = region.shape == FPK_REGION_BRUSH;
    float square = INFINITY;
    int winding = 0;
    fpk_vec2 a = is_brush ? region.lasso.front() : region.lasso.back();
    for (const fpk_vec2 b : region.lasso) {
        const float x = b.x - a.x, y = b.y - a.y, from_x = p.x - a.x, from_y = p.y - a.y;
        const float along =
            std::clamp((from_x * x + from_y * y) / (x * x + y * y + 1e-9F), 0.0F, 1.0F);
        const float gap_x = from_x - along * x, gap_y = from_y - along * y;
        square = std::min(square, gap_x * gap_x + gap_y * gap_y);
        if ((a.y > p.y) != (b.y > p.y) && from_y * x / y > from_x) {
            winding += y > 0 ? 1 : -1;
        }
        a = b;
    }
    const float excess = std::sqrt(square) - region.radius;
    if (std::abs(excess) <= margin) {
        return Side::NearOutline;
    }
    return (is_brush ? excess < 0 : winding != 0) ? Side::Inside : Side::Outside;
}

// What shows in the region is VISIBLE and touches it, and what shows outside is not enclosed. Past
// its budget an outline is coarser, so a long path is judged only where a neighbourhood agrees.
void check_path(Selector &selector, const Region &region) {
    const bool is_long = region.lasso.size() > 1000;
    const fpk_rect rect =
        is_long ? fpk_rect{400, 536, 600, 8} : central_window(selector.camera(), 960, 48);
    const auto shown_on = [&](Side side) {
        return selector.picked(rect, [&](const fpk_hit &hit) {
            const fpk_vec2 p = pixel_of(selector.camera(), hit.position);
            bool agrees =
                !is_long || (static_cast<int>(p.x) % 8 == 0 && static_cast<int>(p.y) == 540);
            for (int row = is_long ? -24 : 0; agrees && row <= (is_long ? 24 : 0); ++row) {
                agrees = side_of_path(region, {p.x, p.y + static_cast<float>(row) / 2},
                                      is_long ? 0 : 0.07F) == side;
            }
            return agrees;
        });
    };
    const Objects touching = selector.selected(region, FPK_SELECT_TOUCHING);
    const Objects enclosed = selector.selected(region, FPK_SELECT_ENCLOSED);
    const Objects visible = selector.selected(region, FPK_SELECT_VISIBLE);
    const Objects inside = shown_on(Side::Inside);
    require(!inside.empty(), "nothing shows in the region, so the comparison proves nothing");
    require(includes(touching, inside) && includes(visible, inside) && includes(touching, enclosed),
            "an object in the region was left out");
    require(!share_an_object(shown_on(Side::Outside), enclosed),
            "an object that shows outside the region is enclosed");
}

Result path_against(const Options &options, const Field &field, const Region &region, int times,
                    const std::string &name, const Region &friendly) {
    Selector selector = field.selector(1920, 1080);
    check_path(selector, region);
    return time_against_multiple(options, both_modes(selector, region), times, name,
                                 both_modes(selector, friendly));
}

// The peer has the same points, so that it shows the cost of their number.
Result lasso_against_even_odd(const Options &options, const Field &field, const Lasso &points) {
    return path_against(options, field, {.lasso = points, .shape = FPK_REGION_LASSO}, 2, "even-odd",
                        {.lasso = points});
}

Result path_against_bounds(const Options &options, const Field &field, const Region &region) {
    const Lasso &points = region.lasso;
    const float radius = region.radius;
    const auto [left, right] = std::minmax_element(
        points.begin(), points.end(), [](fpk_vec2 a, fpk_vec2 b) { return a.x < b.x; });
    const auto [top, bottom] = std::minmax_element(
        points.begin(), points.end(), [](fpk_vec2 a, fpk_vec2 b) { return a.y < b.y; });
    const fpk_rect bounds = {left->x - radius, top->y - radius, right->x - left->x + 2 * radius,
                             bottom->y - top->y + 2 * radius};
    return path_against(options, field, region, 10, "its bounds", {bounds});
}

// Small balls, and one point 150 pixels from the middle of the screen.
SceneHandle balls_with_icon(size_t count, float pixel_radius) {
    SceneHandle scene = moved_balls(count, 0);
    const MeshHandle point = mesh_of({{0.8F, 0, -5}}, FPK_POINTS);
    fpk_object_desc desc{};
    desc.mesh = point.get();
    desc.pixel_radius = pixel_radius;
    add(scene.get(), desc);
    require_ok(fpk_scene_commit(scene.get()));
    return scene;
}

Result large_icon(const Options &options, size_t count, fpk_select_mode mode) {
    const SceneHandle wide = balls_with_icon(count, 200), thin = balls_with_icon(count, 0);
    Selector ours(wide.get(), fixed_camera(), count + 1),
        friendly(thin.get(), fixed_camera(), count + 1);
    const Region region = {central_window(fixed_camera(), 96, 96)};
    const Objects with = ours.selected(region, mode), without = friendly.selected(region, mode);
    require(with.size() == without.size() + 1 && includes(with, without),
            "the selection is not that of the balls and the icon");
    return time_against_multiple(
        options, [&] { ours.run(region, mode); }, 3, "with no radius",
        [&] { friendly.run(region, mode); });
}

// The plane takes away the eye's half of the field.
Result visible_caps(const Options &options, const Field &field) {
    const fpk_camera camera = field.selector(1920, 1080).camera();
    fpk_ray ray;
    require_ok(fpk_camera_ray(&camera, {960, 540}, &ray));
    const vec3s middle =
        glms_vec3_center(to_cglm(field.world.focus.min), to_cglm(field.world.focus.max));
    const fpk_plane plane = {ray.direction, -glms_vec3_dot(to_cglm(ray.direction), middle)};
    fpk_query query{};
    query.clip_planes = &plane;
    query.clip_plane_count = 1;
    query.cap_sections = true;
    return visible_against_picks(options, field.selector(1920, 1080, query),
                                 central_window(camera, 400, options.quick ? 48 : 304));
}

void add_rows(Suite &suite, size_t factor) {
    const Options &options = suite.options;
    const auto add = [&](const std::string &name, Target target,
                         const std::function<Result(const Field &)> &measure) {
        suite.add("worst/path/" + name + (factor > 1 ? "_10x" : ""), factor > 1 ? Target{} : target,
                  [&suite, factor, measure] { return measure(shared_field(suite, factor)); });
    };
    const size_t most = scaled(options, FPK_MAX_LASSO_POINTS);
    for (const auto &row :
         {std::pair{"lasso_500_points", wavy_lasso()}, std::pair{"lasso_scribble", scribble()},
          std::pair{"lasso_most_points", hand_stroke(most, 4)},
          std::pair{"lasso_1024_jumps", random_jumps(scaled(options, 1024))}}) {
        add(row.first, {1}, [=, &options](const Field &field) {
            return lasso_against_even_odd(options, field, row.second);
        });
    }
    for (const auto &row : {std::pair{"brush_dab", hand_stroke(1, 4)},
                            std::pair{"brush_200_points", hand_stroke(200, 4)},
                            std::pair{"brush_2000_points", hand_stroke(2000, 4)},
                            std::pair{"brush_most_points", hand_stroke(most, 4)},
                            std::pair{"brush_most_jumps", random_jumps(most)}}) {
        add(row.first, row.second.size() <= 200 ? Target{1} : Target{},
            [=, &options](const Field &field) {
                return path_against_bounds(
                    options, field, {.lasso = row.second, .shape = FPK_REGION_BRUSH, .radius = 20});
            });
    }
    add("lasso_most_jumps", {}, [=, &options](const Field &field) {
        return path_against_bounds(options, field,
                                   {.lasso = random_jumps(most), .shape = FPK_REGION_LASSO});
    });
    for (const auto &row : {std::pair{"icon_touching", FPK_SELECT_TOUCHING},
                            std::pair{"icon_visible", FPK_SELECT_VISIBLE}}) {
        add(row.first, {1}, [=, &options](const Field &field) {
            return large_icon(options, field.world.size(), row.second);
        });
    }
    add("visible_caps", {2},
        [&options](const Field &field) { return visible_caps(options, field); });
}

} // namespace

void add_region_path_rows(Suite &suite) {
    add_rows(suite, 1);
    if (suite.options.large) {
        add_rows(suite, 10);
    }
}

} // namespace bench
