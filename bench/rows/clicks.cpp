// Forgiving clicks and snapping, on a screen of 1920 by 1080. The baseline is 25 plain picks
// among 100,000 instances.
#include "harness/require.h"
#include "inputs/random.h"
#include "inputs/scenes.h"
#include "rows/pickers.h"
#include "rows/rows.h"

#include <benchmark/benchmark.h>

#include <algorithm>

namespace bench {
namespace {

constexpr float radius = 8;             // pixels
constexpr float pixel_tolerance = 0.25; // pixels, for a hit's position being rounded to float
constexpr double allowed_picks = 25;

using Cursors = std::vector<fpk_vec2>;
using Click = fpk_hit (*)(const fpk_scene *, const fpk_camera &, fpk_vec2);

fpk_hit pick_near(const fpk_scene *scene, const fpk_camera &camera, fpk_vec2 cursor) {
    fpk_hit hit;
    require_ok(fpk_scene_pick_near(scene, &camera, cursor, radius, nullptr, &hit));
    return hit;
}

fpk_hit snap(const fpk_scene *scene, const fpk_camera &camera, fpk_vec2 cursor) {
    constexpr uint32_t kinds =
        FPK_SNAP_VERTEX | FPK_SNAP_MIDPOINT | FPK_SNAP_EDGE | FPK_SNAP_SURFACE;
    fpk_hit hit;
    fpk_snap_kind kind{};
    require_ok(fpk_scene_snap(scene, &camera, cursor, radius, kinds, nullptr, &hit, &kind));
    return hit;
}

// The point of a triangle at (u, v).
fpk_vec3 point_on(const Triangle &triangle, float u, float v) {
    return to_fpk(glms_vec3_add(glms_vec3_scale(to_cglm(triangle[0]), 1 - u - v),
                                glms_vec3_add(glms_vec3_scale(to_cglm(triangle[1]), u),
                                              glms_vec3_scale(to_cglm(triangle[2]), v))));
}

// Like a scan: points all over a surface.
std::vector<fpk_vec3> scan(const Mesh &mesh, size_t count) {
    Random random(6);
    std::vector<fpk_vec3> points(count);
    for (fpk_vec3 &point : points) {
        const Triangle triangle = mesh.triangle(random.below(mesh.triangle_count()));
        const float u = random.between(0, 1), v = random.between(0, 1);
        point = u + v <= 1 ? point_on(triangle, u, v) : point_on(triangle, 1 - u, 1 - v);
    }
    return points;
}

SceneHandle scene_of(const std::vector<fpk_vec3> &points) {
    fpk_mesh_desc cloud{};
    cloud.positions = points.data();
    cloud.vertex_count = points.size();
    cloud.topology = FPK_POINTS;
    const MeshHandle mesh = create_mesh(cloud);
    fpk_object_desc object{};
    object.mesh = mesh.get();
    SceneHandle scene = create_scene();
    require_ok(fpk_scene_add(scene.get(), &object, nullptr));
    require_ok(fpk_scene_commit(scene.get()));
    return scene;
}

class Clicks {
  public:
    explicit Clicks(const Options &options)
        : options_(options), pickers_(options, tumbled_field(scaled(options, 100000))),
          camera_(camera_on(pickers_.world.focus, Viewpoint::Among, 1920, 1080)) {
    }

    // A click that misses is the one that has to search.
    Result among_instances(Click click, bool only_misses) {
        const Cursors cursors = draw_cursors([&](fpk_vec2 cursor) {
            return !only_misses || !pickers_.ours.pick(cursor_rays(camera_, {cursor})[0]).found();
        });
        size_t found = 0;
        for (const fpk_vec2 cursor : cursors) {
            const fpk_hit hit = click(pickers_.ours.scene(), camera_, cursor);
            if (hit.found) {
                ++found;
                require_visible_and_near(hit, cursor);
            } else {
                require_nothing_near(cursor);
            }
        }
        require(found > 0, "no click finds anything, so the checks prove nothing");
        return time_clicks(click, pickers_.ours.scene(), camera_, cursors, cursors);
    }

    Result in_cloud(Click click) {
        const Mesh surface = torus();
        const std::vector<fpk_vec3> points = scan(surface, options_.quick ? 20000 : 1000000);
        const SceneHandle scene = scene_of(points);
        const fpk_camera camera = camera_on(bounds_of(surface), Viewpoint::Outside, 1920, 1080);
        const Cursors cursors = draw_cursors(
            [&](fpk_vec2 cursor) { return pick_near(scene.get(), camera, cursor).found; });

        std::array<float, 8> nearest{};
        nearest.fill(INFINITY);
        for (const fpk_vec3 &point : points) {
            const fpk_vec2 place = pixel_of(camera, point);
            for (size_t i = 0; i < nearest.size(); ++i) {
                const float pixels = std::hypot(place.x - cursors[i].x, place.y - cursors[i].y);
                nearest[i] = std::min(nearest[i], pixels);
            }
        }
        for (size_t i = 0; i < nearest.size(); ++i) {
            const fpk_hit hit = click(scene.get(), camera, cursors[i]);
            require(hit.found && pixels_between(camera, cursors[i], points.at(hit.primitive)) <=
                                     nearest[i] + 0.01F,
                    "a loop over the cloud finds a point nearer to the cursor");
        }
        return time_clicks(click, scene.get(), camera, cursors,
                           draw_cursors([](fpk_vec2) { return true; }));
    }

  private:
    [[nodiscard]] Cursors draw_cursors(const std::function<bool(fpk_vec2)> &wanted) const {
        Random random(7);
        Cursors cursors;
        for (size_t tries = 0; cursors.size() < (options_.quick ? 64 : 4096); ++tries) {
            require(tries < 1000000, "too few cursors are of the kind that this row needs");
            const fpk_vec2 cursor = {random.between(0, 1920), random.between(0, 1080)};
            if (wanted(cursor)) {
                cursors.push_back(cursor);
            }
        }
        return cursors;
    }

    // No peer has these queries, so hits are checked with the peer's rays where that is possible.
    void require_visible_and_near(const fpk_hit &hit, fpk_vec2 cursor) const {
        const World &world = pickers_.world;
        require(pixels_between(camera_, cursor, hit.position) <= radius + pixel_tolerance,
                "a hit is outside the radius");
        require(hit.user_data < world.size() && hit.primitive < world.meshes[0].triangle_count(),
                "a hit names no triangle");
        const fpk_vec3 local = point_on(world.meshes[0].triangle(hit.primitive), hit.u, hit.v);
        const vec3s point = glms_mat4_mulv3(world.transforms[hit.user_data], to_cglm(local), 1);
        require(vec3_length(glms_vec3_sub(point, to_cglm(hit.position))) < 1e-3F,
                "a hit is not on its triangle");

        // The hit may lie on an occluder's silhouette, so any ray within the tolerance may see it.
        const Rays rays = rays_around(camera_, pixel_of(camera_, hit.position), pixel_tolerance);
        const auto reaches = [&](const fpk_ray &ray) {
            return pickers_.peer().pick(ray).t >= hit.t * 0.998F;
        };
        require(std::any_of(rays.begin(), rays.end(), reaches), "a hit is hidden");
    }

    void require_nothing_near(fpk_vec2 cursor) const {
        for (const fpk_ray &ray : rays_around(camera_, cursor, radius - pixel_tolerance)) {
            require(!pickers_.peer().pick(ray).found(),
                    "a click missed something within its radius");
        }
    }

    [[nodiscard]] Result time_clicks(Click click, const fpk_scene *scene, const fpk_camera &camera,
                                     const Cursors &cursors, const Cursors &picked) const {
        const auto clicks = [&] {
            for (const fpk_vec2 cursor : cursors) {
                benchmark::DoNotOptimize(click(scene, camera, cursor));
            }
        };
        const Rays rays = cursor_rays(camera_, picked);
        const Cast picks = pickers_.ours.casts(Job::Single, rays).front();
        const auto count = static_cast<double>(cursors.size());
        Result result =
            time_interleaved(options_, {{"fastpick", clicks, count},
                                        {"25 picks", picks.run, count / allowed_picks}});
        if (result.ratio() > 0) {
            result.note = "costs " + format_number(allowed_picks / result.ratio()) + " picks";
        }
        return result;
    }

    const Options &options_;
    Pickers pickers_;
    fpk_camera camera_;
};

} // namespace

void add_click_rows(Suite &suite) {
    const auto clicks = [&suite]() -> Clicks & {
        return suite.shared("clicks", [&] { return std::make_shared<Clicks>(suite.options); });
    };
    const auto add = [&](const std::string &name, Click click) {
        suite.add("select/100k/" + name, {1},
                  [=] { return clicks().among_instances(click, false); });
        suite.add("select/100k/" + name + "_off_target", {1},
                  [=] { return clicks().among_instances(click, true); });
    };
    add("pick_near", pick_near);
    add("snap", snap);
    suite.add("select/cloud_1m/pick_near", {}, [=] { return clicks().in_cloud(pick_near); });
    suite.add("select/cloud_1m/snap", {}, [=] { return clicks().in_cloud(snap); });
}

} // namespace bench
