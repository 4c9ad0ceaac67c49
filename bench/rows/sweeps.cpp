// Sweeps beside Bullet's, and those of a mesh, which Bullet does not have.
#include "contenders/bullet.h"
#include "harness/require.h"
#include "inputs/models.h"
#include "inputs/random.h"
#include "rows/pickers.h"
#include "rows/plain_picks.h"
#include "rows/rows.h"

#include <algorithm>

namespace bench {
namespace {

fpk_hit sweep_in(const fpk_scene *scene, fpk_object_desc probe, const Sweep &sweep) {
    probe.transform = sweep.start.raw[0];
    fpk_hit hit;
    require_ok(fpk_scene_sweep(scene, &probe, sweep.motion, nullptr, &hit));
    return hit;
}

fpk_object_desc probe_of(fpk_shape shape) {
    fpk_object_desc probe{};
    probe.shape = shape;
    probe.sphere = {{0, 0, 0}, 0.5F};
    probe.capsule = {{0, -0.6F, 0}, {0, 0.6F, 0}, 0.3F};
    probe.box = {{-0.5F, -0.4F, -0.3F}, {0.5F, 0.4F, 0.3F}};
    return probe;
}

enum class Path {
    Short,   // 10 units from anywhere, in any direction
    Diagonal // from one corner of the world to the opposite one
};

Sweep random_sweep(Random &random, fpk_box bounds, Path path) {
    const mat4s turned = glms_rotate_make(random.between(0, 6), to_cglm(random.direction()));
    vec3s start = to_cglm(random.inside(bounds));
    vec3s motion = glms_vec3_scale(to_cglm(random.direction()), 10);
    if (path == Path::Diagonal) {
        start = glms_vec3_add(to_cglm(bounds.min), motion);
        motion = glms_vec3_sub(to_cglm(bounds.max), start);
    }
    return {glms_mat4_mul(glms_translate_make(start), turned), to_fpk(motion)};
}

class SweepField {
  public:
    explicit SweepField(const Options &options)
        : options_(options), world_(tumbled_field(scaled(options, 100000))), ours_(world_) {
        ours_.build();
    }

    [[nodiscard]] Result race(const fpk_object_desc &probe, Path path) const {
        const Bullet bullet(world_, probe);
        const std::vector<Sweep> sweeps = free_starts(probe, path);
        const auto ours = [&](const Sweep &sweep) {
            const fpk_hit hit = sweep_in(ours_.scene(), probe, sweep);
            return hit.found ? hit.t : 1;
        };
        const auto theirs = [&](const Sweep &sweep) { return bullet.sweep(sweep); };
        std::vector<float> our_times(sweeps.size());
        std::vector<float> their_times(sweeps.size());
        const auto items = static_cast<double>(sweeps.size());
        const std::vector<Contender> contenders = {
            {"fastpick", [&] { std::ranges::transform(sweeps, our_times.begin(), ours); }, items},
            {"Bullet", [&] { std::ranges::transform(sweeps, their_times.begin(), theirs); },
             items}};
        for (const Contender &contender : contenders) {
            contender.round();
        }
        const std::string note = compare(sweeps, our_times, their_times);
        Result result = time_interleaved(options_, contenders);
        result.note = note;
        for (const Sweep &sweep : sweeps) {
            result.worst = std::max(result.worst, shortest_of_three([&] { ours(sweep); }));
        }
        return result;
    }

  private:
    // The two libraries mean different things by a probe that starts sunk.
    [[nodiscard]] std::vector<Sweep> free_starts(const fpk_object_desc &probe, Path path) const {
        Random random(3);
        std::vector<Sweep> sweeps;
        const size_t count = (path == Path::Short ? 500 : 20) / (options_.quick ? 5 : 1);
        while (sweeps.size() < count) {
            const Sweep sweep = random_sweep(random, world_.focus, path);
            if (!sweep_in(ours_.scene(), probe, {sweep.start, {0, 0, 0}}).found) {
                sweeps.push_back(sweep);
            }
        }
        return sweeps;
    }

    // Bullet works in floats and stops within 0.001 of a contact, so a graze may differ by more.
    static std::string compare(const std::vector<Sweep> &sweeps, const std::vector<float> &ours,
                               const std::vector<float> &theirs) {
        size_t hits = 0;
        size_t differences = 0;
        for (size_t i = 0; i < sweeps.size(); i++) {
            const float length = glms_vec3_norm(to_cglm(sweeps[i].motion));
            hits += ours[i] < 1 ? 1 : 0;
            differences += std::abs(ours[i] - theirs[i]) * length > 0.05F ? 1 : 0;
        }
        if (hits < sweeps.size() / 10 || differences > 1 + sweeps.size() / 50) {
            throw std::runtime_error(std::to_string(differences) + " sweeps differ, of " +
                                     std::to_string(hits) + " that hit");
        }
        return std::to_string(differences) + " of " + std::to_string(sweeps.size()) + " differ";
    }

    const Options &options_;
    World world_;
    Fastpick ours_;
};

// Drops a turned copy of the bunny on it. The contact must be where the two are no distance apart.
Result drop_mesh_on_mesh(Suite &suite) {
    const World world = load_bunny();
    fpk_mesh_desc desc{};
    desc.positions = world.meshes[0].positions.data();
    desc.vertex_count = world.meshes[0].positions.size();
    desc.indices = world.meshes[0].indices.data();
    desc.index_count = world.meshes[0].indices.size();
    const MeshHandle mesh = create_mesh(desc);
    const SceneHandle scene = create_scene();
    fpk_object_desc bunny{};
    bunny.mesh = mesh.get();
    require_ok(fpk_scene_add(scene.get(), &bunny, nullptr));
    require_ok(fpk_scene_commit(scene.get()));
    Random random(4);
    std::vector<double> times;
    while (times.size() < (suite.options.quick ? 3 : 100)) {
        Sweep drop = random_sweep(random, {{-0.3F, 5, -0.3F}, {0.3F, 5, 0.3F}}, Path::Short);
        drop.motion = {0, -10, 0};
        const fpk_hit hit = sweep_in(scene.get(), bunny, drop);
        Sweep landed = {drop.start, {0, -1e-3F, 0}};
        landed.start.raw[3][1] -= 10 * hit.t - 5e-4F;
        const fpk_hit again = sweep_in(scene.get(), bunny, landed);
        if (!hit.found || std::abs(again.t - 0.5F) > 0.02F) {
            throw std::runtime_error("a dropped mesh does not rest where it was said to");
        }
        times.push_back(shortest_of_three([&] { sweep_in(scene.get(), bunny, drop); }));
    }
    return plain_picks(suite).compare(times);
}

} // namespace

void add_sweep_rows(Suite &suite) {
    const std::pair<std::string, fpk_shape> shapes[] = {
        {"sphere", FPK_SHAPE_SPHERE}, {"capsule", FPK_SHAPE_CAPSULE}, {"box", FPK_SHAPE_BOX}};
    for (const Path path : {Path::Short, Path::Diagonal}) {
        for (const auto &[name, shape] : shapes) {
            suite.add("sweep/100k/" + name + (path == Path::Short ? "" : "_diagonal"), {3, 10},
                      [&suite, probe = probe_of(shape), path] {
                          const auto make = [&] {
                              return std::make_shared<SweepField>(suite.options);
                          };
                          return suite.shared("sweep field", make).race(probe, path);
                      });
        }
    }
    suite.add("sweep/bunny_on_bunny", {}, [&suite] { return drop_mesh_on_mesh(suite); });
}

} // namespace bench
