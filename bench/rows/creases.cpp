// What a crease angle adds to a mesh's build, and to a move of a few vertices.
#include "harness/require.h"
#include "inputs/hover_scenes.h"
#include "inputs/models.h"
#include "rows/frames.h"
#include "rows/rows.h"

#include <algorithm>

namespace bench {
namespace {

MeshHandle build(const Mesh &mesh, float crease_angle, bool deformable = false) {
    fpk_mesh_desc desc = desc_of(mesh);
    desc.crease_angle = crease_angle;
    desc.deformable = deformable;
    return create_mesh(desc);
}

void compare_picks(const Options &options, const World &world, const MeshHandle &creased,
                   const MeshHandle &plain) {
    for (const fpk_ray &ray : rays_for(options, world, 1024)) {
        std::array<fpk_hit, 2> hits{};
        require_ok(fpk_mesh_pick(creased.get(), &ray, nullptr, hits.data()));
        require_ok(fpk_mesh_pick(plain.get(), &ray, nullptr, &hits[1]));
        require(hits[0].t == hits[1].t && hits[0].primitive == hits[1].primitive,
                "a crease angle changed a pick");
    }
}

Result time_build(const Options &options, const World &world) {
    const Mesh &mesh = world.meshes[0];
    compare_picks(options, world, build(mesh, usual_crease_angle), build(mesh, 0));
    return time_interleaved(options, {{"fastpick", [&] { build(mesh, usual_crease_angle); }},
                                      {"a plain build", [&] { build(mesh, 0); }}});
}

// A brush's worth of neighbouring vertices goes up and down.
Result time_moves(const Options &options, const World &world) {
    const Mesh &mesh = world.meshes[0];
    std::vector<uint32_t> numbers(mesh.indices.begin(), mesh.indices.begin() + 600);
    std::sort(numbers.begin(), numbers.end());
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    std::array<std::vector<fpk_vec3>, 2> poses;
    for (const uint32_t number : numbers) {
        const fpk_vec3 rest = mesh.positions[number];
        poses[0].push_back(
            {rest.x, rest.y + (world.focus.max.y - world.focus.min.y) / 1000, rest.z});
        poses[1].push_back(rest);
    }
    const auto move = [&](const MeshHandle &moved) {
        for (const std::vector<fpk_vec3> &pose : poses) {
            require_ok(fpk_mesh_update_vertices(moved.get(), numbers.data(), numbers.size(),
                                                pose.data(), 0));
        }
    };
    const MeshHandle creased = build(mesh, usual_crease_angle, true);
    const MeshHandle plain = build(mesh, 0, true);
    const auto items = static_cast<double>(2 * numbers.size());
    Result result = time_interleaved(options, {{"fastpick", [&] { move(creased); }, items},
                                               {"a plain mesh", [&] { move(plain); }, items}});
    compare_picks(options, world, creased, plain);
    return result;
}

} // namespace

void add_crease_rows(Suite &suite) {
    const auto add_build = [&suite](const std::string &name, const std::function<World()> &make) {
        suite.add("crease/build/" + name, {1 / 2.0, 1 / 1.3},
                  [=, &suite] { return time_build(suite.options, make()); });
    };
    const auto bunny = [] { return flattened(load_bunny()); };
    const auto fine_bunny = [&suite] { return load_fine_bunny(suite.options.quick); };
    add_build("house", [] { return flattened(load_house()); });
    add_build("engine", [] { return flattened(load_engine()); });
    add_build("bunny", bunny);
    add_build("bunny_unindexed", [=] { return world_of(unindexed(bunny().meshes[0])); });
    add_build("bunny_soup", [=] { return world_of(disconnected(bunny().meshes[0])); });
    add_build("bunny_1m", fine_bunny);
    suite.add("crease/move/bunny_1m", {},
              [=, &suite] { return time_moves(suite.options, fine_bunny()); });
}

} // namespace bench
