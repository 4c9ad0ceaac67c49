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

std::vector<uint32_t> plain_queries() {
    return {click, all_kinds, FPK_SNAP_VERTEX, FPK_SNAP_MIDPOINT, FPK_SNAP_EDGE, FPK_SNAP_SURFACE};
}

std::vector<uint32_t> intersection_queries() {
    return {FPK_SNAP_INTERSECTION, FPK_SNAP_INTERSECTION | all_kinds};
}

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
std::vector<double> time_cursors(const Options &options, const HoverScene &hover,
                                 const std::vector<uint32_t> &queries) {
    Random random(9);
    std::vector<double> times(options.quick ? 4 : 100);
    for (double &seconds : times) {
        const fpk_vec2 aim =
            hover.aims.empty() ? fpk_vec2{960, 540} : hover.aims[random.below(hover.aims.size())];
        const fpk_vec2 cursor = {aim.x + random.between(-hover.cursor_range, hover.cursor_range),
                                 aim.y + random.between(-hover.cursor_range, hover.cursor_range)};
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
    return picks.compare(time_cursors(options, hover, plain_queries()));
}

struct CadCase {
    const char *name;
    CadOptions options;
    bool seeks_intersections;
};

constexpr std::array<CadCase, 6> cad_cases = {
    {{"creases", {usual_crease_angle, false}, false},
     {"creases_caps", {usual_crease_angle, true}, false},
     {"creases_intersections", {usual_crease_angle, false}, true},
     {"creases_caps_intersections", {usual_crease_angle, true}, true},
     {"caps", {0, true}, false},
     {"intersections", {0, false}, true}}};

void add_cad_rows(Suite &suite, const std::string &name, CadModel model, size_t count,
                  Target target) {
    for (const CadCase &chosen : cad_cases) {
        suite.add("worst/snap/" + name + "/" + chosen.name, target, [=, &suite] {
            const HoverScene hover(model, scaled(suite.options, count), chosen.options);
            return plain_picks(suite).compare(time_cursors(
                suite.options, hover,
                chosen.seeks_intersections ? intersection_queries() : plain_queries()));
        });
    }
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
    add_cad_rows(suite, "house", CadModel::House, 0, hover_target);
    add_cad_rows(suite, "fan", CadModel::Fan, 10000, hover_target);
    add_cad_rows(suite, "cone", CadModel::Cone, 10000, hover_target);
    if (suite.options.large) {
        add_cad_rows(suite, "fan_10x", CadModel::Fan, 100000, {});
    }
}

} // namespace bench
