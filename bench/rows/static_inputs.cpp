// The meshes and static scenes that are measured, and what each is held to.
#include "inputs/models.h"
#include "inputs/scenes.h"
#include "rows/input_rows.h"
#include "rows/pickers.h"
#include "rows/rows.h"

namespace bench {
namespace {

constexpr Target mesh_build = {0.7, 1};

constexpr Targets smooth_targets(Target random, Target camera, Target batch) {
    return {.build = mesh_build,
            .memory = {28, 23},
            .peak_memory = {64, 48},
            .random = random,
            .camera = camera,
            .batch = batch,
            .coherent_batch = {1.2, 2}};
}

constexpr Targets medium_targets = smooth_targets({1.1, 1.3}, {1, 1.2}, {1.3, 2});
constexpr Targets fine_targets = smooth_targets({1.3, 1.6}, {1.15, 1.4}, {2, 3});

constexpr Targets uniform_targets(Target build, Target rays) {
    return {.build = build, .random = rays, .camera = rays, .batch = rays, .coherent_batch = rays};
}

// These inputs are hard for any BVH.
constexpr Targets hard_mesh_targets = uniform_targets(mesh_build, {0.95, 1.2});
constexpr Targets hard_scene_targets = uniform_targets({}, {0.8});

constexpr Targets instance_targets = {.build = {0.8, 1.5},
                                      .memory = {150, 120},
                                      .random = {1.4, 2},
                                      .camera = {1, 1.3},
                                      .batch = {2, 3},
                                      .coherent_batch = {1.2, 2}};

// The same triangles with fewer vertices in common, which matters to the build and its memory.
void add_unshared_rows(Suite &suite, const std::string &name, const std::function<World()> &make,
                       const Targets &targets, Target soup_memory) {
    const auto through = [make, quick = suite.options.quick](Mesh (*convert)(const Mesh &)) {
        return [=] { return world_of(convert(quick ? torus() : make().meshes[0])); };
    };
    add_build_rows(suite, {name + "_unindexed", through(unindexed), targets});
    add_build_rows(suite, {name + "_soup", through(disconnected), {.memory = soup_memory}});
}

} // namespace

void add_mesh_rows(Suite &suite) {
    const auto add = [&](const char *name, const std::function<World()> &make, Targets targets) {
        add_input_rows(suite, {std::string("mesh/") + name, make, targets});
    };
    const auto bunny = [] { return flattened(load_bunny()); };
    const auto fine_bunny = [&suite] { return load_fine_bunny(suite.options.quick); };
    const auto asteroid = [] { return flattened(load_asteroid()); };
    const auto engine = [] { return flattened(load_engine()); };
    const auto house = [] { return flattened(load_house()); };
    const auto ground = [] { return on_ground_plane(flattened(load_bunny())); };
    add("box", [] { return world_of(box()); }, {});
    add("torus", [] { return world_of(torus()); }, {});
    add("bunny", bunny, medium_targets);
    add_unshared_rows(suite, "mesh/bunny", bunny, medium_targets, {52});
    add("bunny_1m", fine_bunny, fine_targets);
    add_unshared_rows(suite, "mesh/bunny_1m", fine_bunny, fine_targets, {49});
    add("asteroid", asteroid, medium_targets);
    add("engine", engine, hard_mesh_targets);
    add("house", house, hard_mesh_targets);
    add("ground", ground, hard_mesh_targets);
}

void add_scene_rows(Suite &suite) {
    const auto sized = [&suite](World (*make)(size_t), size_t count) {
        return [make, count = scaled(suite.options, count)] { return make(count); };
    };
    const auto add_field = [&](const char *name, size_t count, Targets targets) {
        add_input_rows(suite,
                       {name, sized(tumbled_field, count), targets, Viewpoint::Among, 32768, 192});
    };
    add_field("scene/1k", 1000, {});
    add_field("scene/10k", 10000, {});
    add_field("scene/100k", 100000, instance_targets);
    add_field("scene/1m", 1000000, {.memory = instance_targets.memory});
    add_input_rows(suite, {"scene/rts", sized(spheres_on_ground, 50000),
                           uniform_targets({}, {1, 1.3}), Viewpoint::Outside, 32768, 256});
    add_input_rows(suite, {"scene/overlap", sized(overlapping_pile, 1000), hard_scene_targets,
                           Viewpoint::Outside, 8192, 128});
    add_input_rows(
        suite, {"scene/engine", load_engine, hard_scene_targets, Viewpoint::Outside, 32768, 256});
}

void add_model_rows(Suite &suite, const World &instances) {
    // Every row holds a copy of its Input, and a model may be large.
    const auto model = std::make_shared<const World>(instances);
    add_input_rows(suite, {"model/mesh", [model] { return flattened(*model); }});
    if (instances.size() > 1) {
        add_input_rows(suite, {"model/scene", [model] { return *model; }});
    }
}

} // namespace bench
