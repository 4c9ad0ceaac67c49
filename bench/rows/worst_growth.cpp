// Scenes that grow, scenes that are emptied, and many scenes that share one mesh.
#include "harness/require.h"
#include "inputs/scenes.h"
#include "rows/frames.h"
#include "rows/rows.h"

#include <algorithm>

namespace bench {
namespace {

constexpr size_t additions_per_frame = 100;

MeshHandle mesh_from(const Mesh &mesh, bool deformable) {
    fpk_mesh_desc desc{};
    desc.positions = mesh.positions.data();
    desc.vertex_count = mesh.positions.size();
    desc.indices = mesh.indices.data();
    desc.index_count = mesh.indices.size();
    desc.deformable = deformable;
    return create_mesh(desc);
}

Answer pick(const fpk_scene *scene, const fpk_ray &ray) {
    fpk_hit hit;
    require_ok(fpk_scene_pick(scene, &ray, nullptr, &hit));
    return answer_of(hit);
}

// A scene that takes a world's objects a few in each frame.
class GrowingScene {
  public:
    explicit GrowingScene(const World &world)
        : world_(world), mesh_(mesh_from(world.meshes[0], false)), objects_(world.size()) {
    }

    [[nodiscard]] fpk_scene *scene() const {
        return scene_.get();
    }

    // Adds the objects from `first` on, and commits.
    void add(size_t first, size_t count) {
        fpk_object_desc desc{};
        desc.mesh = mesh_.get();
        for (size_t i = first; i < std::min(first + count, objects_.size()); ++i) {
            desc.transform = world_.transforms[i].raw[0];
            desc.user_data = i;
            require_ok(fpk_scene_add(scene(), &desc, &objects_[i]));
        }
        require_ok(fpk_scene_commit(scene()));
    }

    void remove_all() {
        for (const fpk_object object : objects_) {
            require_ok(fpk_scene_remove(scene(), object));
        }
        require_ok(fpk_scene_commit(scene()));
    }

    [[nodiscard]] fpk_stats stats() const {
        fpk_stats stats;
        require_ok(fpk_scene_get_stats(scene(), &stats));
        return stats;
    }

    void compare_with_one_build(const Options &options) const {
        Fastpick built(world_);
        built.build();
        const Rays rays = rays_for(options, world_, 16384);
        const auto answer = [this](const fpk_ray &ray) { return pick(scene(), ray); };
        require_identical(options, cast_each("grown scene", rays, answer),
                          built.casts(Job::Single, rays).front());
    }

  private:
    const World &world_;
    MeshHandle mesh_;
    SceneHandle scene_ = create_scene();
    std::vector<fpk_object> objects_;
};

enum class Room { Reserved, OnDemand };

// The same edits do the same work, so each frame's time is the shorter of two runs. That leaves out
// the pauses of the machine, which would otherwise be the worst of so many short frames.
Result time_growth(const Options &options, const World &world, Room room) {
    std::vector<double> times((world.size() - 1) / additions_per_frame + 1, INFINITY);
    for (size_t run = 0; run < (options.quick ? 1 : 2); ++run) {
        GrowingScene growing(world);
        if (room == Room::Reserved) {
            require_ok(fpk_scene_reserve(growing.scene(), world.size()));
        }
        for (size_t frame = 0; frame < times.size(); ++frame) {
            const auto add = [&] { growing.add(frame * additions_per_frame, additions_per_frame); };
            times[frame] = std::min(times[frame], seconds_of(add));
        }
        if (run == 0) {
            growing.compare_with_one_build(options);
        }
    }
    const double worst = *std::max_element(times.begin(), times.end());
    return {.ours = worst,
            .theirs = 50 * median(times),
            .peer = "50 median frames",
            .note = "median frame " + format_figure(median(times), Unit::Seconds),
            .worst = worst};
}

// The figures are for each object that the scene once had.
Result measure_emptied(const Options &options, const World &world) {
    GrowingScene growing(world);
    growing.add(0, world.size());
    const auto bytes_each = [&] {
        return static_cast<double>(growing.stats().bytes) / static_cast<double>(world.size());
    };
    growing.remove_all();
    const double kept = bytes_each();
    require_ok(fpk_scene_reserve(growing.scene(), 0));
    Result result = {Unit::Bytes, bytes_each(), kept, "without the reserve"};
    growing.add(0, world.size());
    growing.compare_with_one_build(options);
    return result;
}

// Makes scenes that share a deformable mesh, moves the mesh under them, and destroys them.
void share_a_mesh(size_t scene_count) {
    Mesh shape = box();
    const MeshHandle mesh = mesh_from(shape, true);
    fpk_object_desc desc{};
    desc.mesh = mesh.get();
    std::vector<SceneHandle> scenes;
    for (size_t i = 0; i < scene_count; ++i) {
        scenes.push_back(create_scene());
        require_ok(fpk_scene_add(scenes.back().get(), &desc, nullptr));
        require_ok(fpk_scene_commit(scenes.back().get()));
    }
    for (fpk_vec3 &position : shape.positions) {
        position.x += 10;
    }
    require_ok(fpk_mesh_update(mesh.get(), shape.positions.data(), 0));
    const fpk_ray ray = {{20, 0, 0}, 0, {-1, 0, 0}, INFINITY};
    for (const SceneHandle &scene : scenes) {
        require_ok(fpk_scene_commit(scene.get()));
        require(pick(scene.get(), ray).t == 9, "a scene did not follow its mesh");
    }
}

// The figures are for one scene. Linear time gives a ratio of 1 but for the caches, and quadratic
// time 0.1.
Result time_sharing(const Options &options, size_t count) {
    share_a_mesh(count);
    const auto contender = [](const char *name, size_t scenes) {
        return Contender{name, [scenes] { share_a_mesh(scenes); }, static_cast<double>(scenes)};
    };
    return time_interleaved(
        options, {contender("fastpick", count), contender("a tenth as many", count / 10)});
}

void add_rows_of_size(Suite &suite, const std::string &objects, const std::string &scenes,
                      size_t factor) {
    const Options &options = suite.options;
    const auto world = [=, &suite]() -> const World & {
        return suite.shared("worst/" + objects, [&] {
            return std::make_shared<World>(tumbled_field(scaled(suite.options, factor * 1000000)));
        });
    };
    suite.add("worst/grow_reserved/" + objects, {1},
              [=] { return time_growth(options, world(), Room::Reserved); });
    suite.add("worst/grow_unreserved/" + objects, {},
              [=] { return time_growth(options, world(), Room::OnDemand); });
    // A tenth of the 150 bytes that an object may take.
    suite.add("worst/emptied/" + objects, {15}, [=] { return measure_emptied(options, world()); });
    suite.add("worst/shared_mesh/" + scenes, {0.5},
              [=] { return time_sharing(options, scaled(options, factor * 10000)); });
}

} // namespace

void add_worst_growth_rows(Suite &suite) {
    add_rows_of_size(suite, "1m", "10k", 1);
    if (suite.options.large) {
        add_rows_of_size(suite, "10m", "100k", 10);
    }
}

} // namespace bench
