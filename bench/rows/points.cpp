// Closest points against Embree, and the inside test against one of our picks.
#include "contenders/embree_closest.h"
#include "contenders/vector.h"
#include "harness/require.h"
#include "inputs/models.h"
#include "inputs/random.h"
#include "inputs/scenes.h"
#include "rows/race.h"
#include "rows/rows.h"

namespace bench {
namespace {

enum class Place {
    Near,   // within 1% of the diagonal from the surface
    Within, // anywhere in the AABB
    Far,    // a diagonal away from the middle
    Center
};

fpk_vec3 to_point(Vector<float> v) {
    return {v.x, v.y, v.z};
}

// Each point is the origin of a ray in a random direction, so that a cast can ask about it.
Rays points_at(const World &world, Place place, size_t count) {
    using Float3 = Vector<float>;
    Random random(14);
    const float diagonal = aabb_diagonal(world.focus);
    const Float3 middle = (Float3(world.focus.min) + Float3(world.focus.max)) * 0.5F;
    Rays points;
    for (size_t i = 0; i < count; ++i) {
        Float3 point = place == Place::Within ? Float3(random.inside(world.focus)) : middle;
        if (place == Place::Near) {
            point = Float3(world.meshes[0].triangle(random.below(world.size()))[0]);
            point = point + Float3(random.in_unit_ball()) * (0.01F * diagonal);
        } else if (place == Place::Far) {
            point = point + Float3(random.direction()) * diagonal;
        }
        points.push_back(fpk_ray_make(to_point(point), random.direction()));
    }
    return points;
}

// 786k triangles, all about as far from the centre.
World sphere_mesh(bool quick) {
    Mesh mesh = box();
    const fpk_box bounds = bounds_of(mesh);
    for (int i = 0; i < (quick ? 3 : 8); ++i) {
        mesh = subdivided(mesh);
    }
    for (fpk_vec3 &position : mesh.positions) {
        const auto v =
            Vector<float>(position) * 2 - Vector<float>(bounds.min) - Vector<float>(bounds.max);
        position = to_point(v * (1 / v.length()));
    }
    return world_of(std::move(mesh));
}

class PointRows {
  public:
    PointRows(const Options &options, World world)
        : options_(options), world_(std::move(world)), ours_(world_) {
        ours_.build();
    }

    [[nodiscard]] Result closest(Place place, size_t count) const {
        const Rays points = points_at(world_, place, options_.quick ? (count + 19) / 20 : count);
        const auto ask = [this](const fpk_ray &ray) { return closest_to(ray.origin); };
        const Cast ours = cast_each("fastpick", points, ask);
        std::vector<Contender> contenders = {contender_of(ours, points)};
        if constexpr (have_embree) {
            const bool separate = world_.kind == Kind::Instances;
            for (const Quality quality : {Quality::Medium, Quality::High}) {
                const Setup setup{.quality = quality, .separate_instances = separate};
                const Cast theirs = embree_closest_points(world_, setup, options_.isa, points);
                require_same_distances(ours, theirs);
                contenders.push_back(contender_of(theirs, points));
            }
        }
        Result result = time_interleaved(options_, contenders);
        result.worst = slowest(points, ask);
        result.note = have_embree ? "" : "no peer without Embree";
        return result;
    }

    // Points in the AABB, against picks of rays that are aimed into it. The answers must be those
    // that counting the crossings of a ray gives.
    [[nodiscard]] Result inside() const {
        const size_t count = options_.quick ? 500 : 20000;
        const Rays points = points_at(world_, Place::Within, count);
        const Rays rays = random_rays(world_.focus, Viewpoint::Outside, count);
        const auto ask = [this](const fpk_ray &ray) {
            bool inside = false;
            require_ok(fpk_mesh_contains(ours_.mesh(), &ray.origin, 1, nullptr, &inside));
            return inside ? Answer{0} : Answer{};
        };
        const Cast ours = cast_each("fastpick", points, ask);
        require_identical(options_, ours, cast_each("parity", points, [this](const fpk_ray &ray) {
                              size_t crossings = 0;
                              require_ok(fpk_mesh_pick_crossings(ours_.mesh(), &ray, nullptr,
                                                                 nullptr, 0, &crossings));
                              return crossings % 2 != 0 ? Answer{0} : Answer{};
                          }));
        const Cast picks = ours_.casts(Job::Single, rays).front();
        Contender peer = contender_of(picks, rays);
        peer.name = "plain pick";
        Result result = time_interleaved(options_, {contender_of(ours, points), peer});
        result.worst = slowest(points, ask);
        return result;
    }

  private:
    [[nodiscard]] Answer closest_to(fpk_vec3 point) const {
        fpk_hit hit;
        require_ok(
            world_.kind == Kind::Mesh
                ? fpk_mesh_closest_points(ours_.mesh(), &point, 1, INFINITY, nullptr, &hit)
                : fpk_scene_closest_points(ours_.scene(), &point, 1, INFINITY, nullptr, &hit));
        return answer_of(hit);
    }

    // Neighbours tie at their shared edges, so only distances are compared.
    void require_same_distances(const Cast &ours, const Cast &theirs) const {
        ours.run();
        theirs.run();
        const Answers given = ours.answers(), expected = theirs.answers();
        const float tolerance = 1e-6F * aabb_diagonal(world_.focus);
        for (size_t i = 0; i < given.size(); ++i) {
            require(std::abs(given[i].t - expected[i].t) <= tolerance, "the distances differ");
        }
    }

    // Each point counts with the better of two passes, which leaves out interrupts.
    template <typename Ask> static double slowest(const Rays &points, const Ask &ask) {
        std::vector<double> times(std::min<size_t>(points.size(), 2000), INFINITY);
        for (size_t i = 0; i < 2 * times.size(); ++i) {
            const size_t k = i % times.size();
            times[k] = std::min(times[k], seconds_of([&] { (void)ask(points[k]); }));
        }
        return *std::max_element(times.begin(), times.end());
    }

    const Options &options_;
    World world_;
    Fastpick ours_;
};

} // namespace

void add_point_rows(Suite &suite) {
    const Options &options = suite.options;
    const auto rows_on = [&suite](const std::string &name, const std::function<World()> &make) {
        return [&suite, name, make]() -> const PointRows & {
            return suite.shared("points/" + name,
                                [&] { return std::make_shared<PointRows>(suite.options, make()); });
        };
    };
    const std::pair<std::string, std::function<World()>> meshes[] = {
        {"bunny", [] { return flattened(load_bunny()); }},
        {"bunny_1m", [&options] { return load_fine_bunny(options.quick); }}};
    for (const auto &[name, make] : meshes) {
        const auto rows = rows_on(name, make);
        suite.add("closest/" + name + "/near", {2, 5},
                  [rows] { return rows().closest(Place::Near, 10000); });
        suite.add("closest/" + name + "/far", {2, 5},
                  [rows] { return rows().closest(Place::Far, 1000); });
        suite.add("inside/" + name, {0.5, 1}, [rows] { return rows().inside(); });
    }
    const auto sphere = rows_on("sphere", [&options] { return sphere_mesh(options.quick); });
    suite.add("closest/sphere/center", {}, [sphere] { return sphere().closest(Place::Center, 1); });
    const auto field =
        rows_on("100k", [&options] { return tumbled_field(scaled(options, 100000)); });
    suite.add("closest/100k", {}, [field] { return field().closest(Place::Within, 2000); });
}

} // namespace bench
