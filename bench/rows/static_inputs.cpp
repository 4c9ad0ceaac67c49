// The meshes and static scenes that are measured, and what each is held to.
#include "inputs/models.h"
#include "inputs/scenes.h"
#include "rows/input_rows.h"
#include "rows/picker_pair.h"
#include "rows/rows.h"

namespace bench {
namespace {

constexpr Targets mesh_targets(Target batch) {
    return {.build = {2, 4},
            .memory = {56, 40},
            .single = {1.1, 1.5},
            .any_hit = {1.1, 1.5},
            .batch = batch,
            .coherent_batch = {1, 1.5}};
}

// Targets for inputs that are hard for any BVH.
constexpr Targets hard_targets = {
    .build = {0.8}, .single = {0.8}, .any_hit = {0.8}, .batch = {0.8}, .coherent_batch = {0.8}};

constexpr Targets instance_targets = {
    .build = {2, 4}, .memory = {0, 200}, .single = {1.2, 1.5}, .batch = {1.5, 2.5}};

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
    add("bunny", bunny, mesh_targets({1.3, 2}));
    add("bunny_1m", fine_bunny, mesh_targets({1.6, 3}));
    add("asteroid", asteroid, mesh_targets({1.3, 2}));
    add("engine", engine, hard_targets);
    add("house", house, hard_targets);
    add("ground", ground, hard_targets);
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
    add_input_rows(
        suite, {"scene/rts", sized(spheres_on_ground, 50000), {}, Viewpoint::Outside, 32768, 256});
    add_input_rows(suite, {"scene/overlap", sized(overlapping_pile, 1000), hard_targets,
                           Viewpoint::Outside, 8192, 128});
    add_input_rows(suite,
                   {"scene/engine", load_engine, hard_targets, Viewpoint::Outside, 32768, 256});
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
