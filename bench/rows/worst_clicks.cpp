// The slowest cursor of a click or a snap, where much is hidden, ignored or too small to see. The
// unit is a plain random pick among 100,000 instances.
#include "harness/require.h"
#include "inputs/hover_scenes.h"
#include "inputs/random.h"
#include "rows/plain_picks.h"
#include "rows/rows.h"

#include <algorithm>

namespace bench {
namespace {

constexpr float radius = 8;             // pixels
constexpr float pixel_tolerance = 0.25; // pixels, for a hit's position being rounded to float

constexpr uint32_t click = 0;
constexpr uint32_t all_kinds =
    FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE | FPK_SNAP_SURFACE;
constexpr std::array<uint32_t, 6> queries = {
    click, all_kinds, FPK_SNAP_VERTEX, FPK_SNAP_MIDPOINT, FPK_SNAP_EDGE, FPK_SNAP_SURFACE};

struct Case {
    const char *name;
    Detail detail;
    size_t count;
    Obstacle obstacle;
};

constexpr std::array<Case, 11> cases = {
    {{"triangles_behind_sphere", Detail::Ball, 1000000, Obstacle::Sphere},
     {"triangles_behind_capsule", Detail::Ball, 1000000, Obstacle::Capsule},
     {"triangles_behind_overlay", Detail::Ball, 1000000, Obstacle::Overlay},
     {"objects_behind_accept", Detail::Objects, 100000, Obstacle::AcceptedWall},
     {"lines_behind_wall", Detail::Lines, 100000, Obstacle::FineWall},
     {"points_behind_wall", Detail::Points, 1000000, Obstacle::FineWall},
     {"tiny_triangles", Detail::Ball, 1000000, Obstacle::Tiny},
     {"tiny_spheres", Detail::Spheres, 100000, Obstacle::Tiny},
     {"tiny_capsules", Detail::Capsules, 100000, Obstacle::Tiny},
     {"flat_triangles", Detail::FlatGrid, 1000000, Obstacle::None},
     {"ignored_objects", Detail::Objects, 100000, Obstacle::Ignored}}};

fpk_hit perform(const HoverScene &hover, fpk_vec2 cursor, uint32_t kinds) {
    const fpk_query query = hover.query();
    fpk_hit hit;
    require_ok(kinds == click ? fpk_scene_pick_near(hover.scene.get(), &hover.camera, cursor,
                                                    radius, &query, &hit)
                              : fpk_scene_snap(hover.scene.get(), &hover.camera, cursor, radius,
                                               kinds, &query, &hit, nullptr));
    return hit;
}

// No peer has these queries, so plain picks check that a hit shows, and that a miss passes no
// surface over.
void check(const HoverScene &hover, fpk_vec2 cursor, uint32_t kinds) {
    const fpk_hit hit = perform(hover, cursor, kinds);
    const fpk_query query = hover.query();
    const auto is_clear = [&](const fpk_ray &ray) {
        fpk_hit picked;
        require_ok(fpk_scene_pick(hover.scene.get(), &ray, &query, &picked));
        return !picked.found || (hit.found && picked.t >= hit.t * 0.998F);
    };
    if (hit.found) {
        require(pixels_between(hover.camera, cursor, hit.position) <= radius + pixel_tolerance,
                "a hit is outside the radius");
        require(!std::binary_search(hover.ignored.begin(), hover.ignored.end(), hit.object),
                "a hit is of an ignored object");
        const Rays rays =
            rays_around(hover.camera, pixel_of(hover.camera, hit.position), pixel_tolerance);
        require(std::any_of(rays.begin(), rays.end(), is_clear), "a hit is hidden");
    } else if (kinds == click || (kinds & FPK_SNAP_SURFACE) != 0) {
        const Rays rays = rays_around(hover.camera, cursor, radius - pixel_tolerance);
        require(std::all_of(rays.begin(), rays.end(), is_clear),
                "a surface in the radius was missed");
    }
}

// Each cursor's time is that of its slowest query.
std::vector<double> time_cursors(const Options &options, const HoverScene &hover) {
    Random random(9);
    std::vector<double> times(options.quick ? 4 : 100);
    for (double &seconds : times) {
        const fpk_vec2 cursor = {960 + random.between(-hover.cursor_range, hover.cursor_range),
                                 540 + random.between(-hover.cursor_range, hover.cursor_range)};
        for (const uint32_t kinds : queries) {
            check(hover, cursor, kinds);
            seconds = std::max(seconds, shortest_of_three([&] { perform(hover, cursor, kinds); }));
        }
    }
    return times;
}

Result time_case(const Options &options, const Case &chosen, size_t factor,
                 const PlainPicks &picks) {
    const HoverScene hover(chosen.detail, scaled(options, factor * chosen.count), chosen.obstacle);
    return picks.compare(time_cursors(options, hover));
}

} // namespace

void add_worst_click_rows(Suite &suite) {
    for (const Case &chosen : cases) {
        const std::string name = std::string("worst/hover/") + chosen.name;
        suite.add(name, hover_target,
                  [=, &suite] { return time_case(suite.options, chosen, 1, plain_picks(suite)); });
        if (suite.options.large) {
            suite.add(name + "_10x", {}, [=, &suite] {
                return time_case(suite.options, chosen, 10, plain_picks(suite));
            });
        }
    }
}

} // namespace bench
