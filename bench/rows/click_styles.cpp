// The slowest cursor of a click among wide points and lines, on a locked wall, or through a crowd.
#include "harness/require.h"
#include "inputs/random.h"
#include "inputs/scene_parts.h"
#include "rows/plain_picks.h"
#include "rows/rows.h"

#include <algorithm>

namespace bench {
namespace {

constexpr float radius = 8;             // pixels
constexpr float pixel_tolerance = 0.25; // pixels, for a hit's position being rounded to float
constexpr uint8_t wall_layer = 1;

enum class Content { PointBall, Points, Lines, Icons, IconsAndALargeOne, Meshes, Spheres };
enum class Wall { None, Plain, Locked };
enum class Call { Best, All, Through };

struct Case {
    const char *name;
    Content content;
    size_t count;
    float pixel_radius;
    Wall wall;
    Call call;
};

constexpr std::array<Case, 11> cases = {
    {{"point_ball", Content::PointBall, 200000, 1.5F, Wall::None, Call::Best},
     {"wide_points", Content::Points, 1000000, 16, Wall::None, Call::Best},
     {"wide_points_behind_wall", Content::Points, 1000000, 3, Wall::Plain, Call::Best},
     {"wide_lines", Content::Lines, 100000, 3, Wall::None, Call::Best},
     {"wide_lines_behind_wall", Content::Lines, 100000, 3, Wall::Plain, Call::Best},
     {"icons_behind_wall", Content::Icons, 100000, 2, Wall::Plain, Call::Best},
     {"icons_and_a_large_one", Content::IconsAndALargeOne, 100000, 2, Wall::Plain, Call::Best},
     {"objects_behind_locked_wall", Content::Meshes, 100000, 0, Wall::Locked, Call::Best},
     {"through_meshes", Content::Meshes, 100000, 0, Wall::Locked, Call::Through},
     {"through_spheres", Content::Spheres, 100000, 0, Wall::None, Call::Through},
     {"all_meshes", Content::Meshes, 100000, 0, Wall::None, Call::All}}};

MeshHandle mesh_for(Content content, size_t count) {
    if (content == Content::PointBall) {
        Random random(8);
        std::vector<fpk_vec3> positions(count);
        std::generate(positions.begin(), positions.end(), [&] { return random.direction(); });
        return mesh_of(positions, FPK_POINTS);
    }
    if (content == Content::Points || content == Content::Lines) {
        return scattered(content == Content::Lines ? FPK_LINES : FPK_POINTS, count);
    }
    return content == Content::Meshes ? tessellated(on_ball, 128)
                                      : mesh_of({{0, 0, 0}}, FPK_POINTS);
}

// One mesh fills the unit cube, and a crowd a cube five times as wide, at 10 pixels an object.
void add_content(fpk_scene *scene, const Case &chosen, size_t count) {
    const MeshHandle mesh = mesh_for(chosen.content, count);
    fpk_object_desc desc{};
    desc.shape = chosen.content == Content::Spheres ? FPK_SHAPE_SPHERE : FPK_SHAPE_MESH;
    desc.sphere = {{0, 0, 0}, 1};
    desc.mesh = mesh.get();
    desc.pixel_radius = chosen.pixel_radius;
    if (chosen.content < Content::Icons) {
        add(scene, desc);
        return;
    }
    Random random(8);
    for (size_t i = 0; i < count; ++i) {
        const vec3s place = to_cglm(random.inside({{-5, -5, -4}, {5, 5, 6}}));
        add(scene, desc, glms_scale_uni(glms_translate_make(place), 0.05F));
    }
    if (chosen.content == Content::IconsAndALargeOne) {
        desc.pixel_radius = 256;
        add(scene, desc, glms_translate_make({{4, 0, 0}}));
    }
}

class ClickScene {
  public:
    ClickScene(const Case &chosen, size_t count) : chosen_(chosen) {
        add_content(scene_.get(), chosen, count);
        if (chosen.wall != Wall::None) {
            const MeshHandle wall = tessellated(on_square, 80000);
            fpk_object_desc desc{};
            desc.mesh = wall.get();
            desc.layer = wall_layer;
            add(scene_.get(), desc, glms_translate_make({{0, 0, -5}}));
        }
        require_ok(fpk_scene_commit(scene_.get()));
        query_.blocking_layers = chosen.wall == Wall::Locked ? 1U << wall_layer : 0;
        query_.x_ray = chosen.call == Call::Through;
    }

    // Returns the number of hits.
    size_t click(fpk_vec2 cursor) {
        size_t count = 0;
        if (chosen_.call != Call::Best) {
            require_ok(fpk_scene_pick_near_all(scene_.get(), &camera_, cursor, radius, &query_,
                                               hits_.data(), hits_.size(), &count));
            return count;
        }
        require_ok(
            fpk_scene_pick_near(scene_.get(), &camera_, cursor, radius, &query_, hits_.data()));
        return hits_[0].found ? 1 : 0;
    }

    // No peer has these queries, so the answers are checked against plain picks.
    void check(fpk_vec2 cursor, size_t count) const {
        require(count <= hits_.size(), "a list is too long");
        const auto end = hits_.begin() + static_cast<ptrdiff_t>(count);
        require(std::all_of(hits_.begin(), end,
                            [&](const fpk_hit &hit) {
                                return pixels_between(camera_, cursor, hit.position) <=
                                       radius + chosen_.pixel_radius + pixel_tolerance;
                            }),
                "a hit is out of reach");
        const std::vector<fpk_hit> picks = picks_at(cursor);
        for (const fpk_hit &pick : picks) {
            require(std::any_of(hits_.begin(), end,
                                [&](const fpk_hit &hit) { return hit.object == pick.object; }),
                    "a surface under the cursor is missing");
        }
        if (chosen_.content == Content::PointBall) {
            require(count == 1 && hits_[0].position.z < 0, "the ball's far side was clicked");
        }
        require(chosen_.wall != Wall::Locked || query_.x_ray || count == 0,
                "a click went through a lock");
    }

  private:
    // Every surface under the cursor that the call must give.
    [[nodiscard]] std::vector<fpk_hit> picks_at(fpk_vec2 cursor) const {
        fpk_ray ray;
        require_ok(fpk_camera_ray(&camera_, cursor, &ray));
        fpk_query query = query_;
        query.ignore_layers = query.x_ray ? query.blocking_layers : 0;
        std::vector<fpk_hit> picks(query.x_ray ? hits_.size() : 1);
        size_t count = 0;
        require_ok(
            fpk_scene_pick_all(scene_.get(), &ray, &query, picks.data(), picks.size(), &count));
        picks.resize(std::min(count, picks.size()));
        return picks;
    }

    Case chosen_;
    SceneHandle scene_ = create_scene();
    fpk_camera camera_ = fixed_camera();
    fpk_query query_{};
    std::vector<fpk_hit> hits_ = std::vector<fpk_hit>(4096);
};

Result time_case(Suite &suite, const Case &chosen, size_t count) {
    ClickScene scene(chosen, count);
    Random random(9);
    std::vector<double> times(suite.options.quick ? 4 : 100);
    size_t longest = 0;
    for (double &seconds : times) {
        const fpk_vec2 cursor = {random.between(900, 1020), random.between(480, 600)};
        const size_t found = scene.click(cursor);
        scene.check(cursor, found);
        longest = std::max(longest, found);
        seconds = shortest_of_three([&] { scene.click(cursor); });
    }
    Result result = plain_picks(suite).compare(times);
    if (chosen.call != Call::Best) {
        result.note += "; " + std::to_string(longest) + " objects";
    }
    return result;
}

} // namespace

void add_click_style_rows(Suite &suite) {
    for (const Case &chosen : cases) {
        const std::string name = std::string("worst/click/") + chosen.name;
        // A sparser ball would have holes through which its far side shows.
        const size_t count = chosen.content == Content::PointBall
                                 ? chosen.count
                                 : scaled(suite.options, chosen.count);
        suite.add(name, hover_target, [=, &suite] { return time_case(suite, chosen, count); });
        if (suite.options.large) {
            suite.add(name + "_10x", {},
                      [=, &suite] { return time_case(suite, chosen, 10 * count); });
        }
    }
}

} // namespace bench
