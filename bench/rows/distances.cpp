// The distance between two copies of a mesh, beside FCL's.
#include "contenders/fcl.h"
#include "harness/require.h"
#include "inputs/models.h"
#include "inputs/random.h"
#include "inputs/scene_parts.h"
#include "rows/pickers.h"
#include "rows/plain_picks.h"
#include "rows/rows.h"

#include <algorithm>

namespace bench {
namespace {

class MeshPair {
  public:
    MeshPair(const Options &options, const Mesh &mesh)
        : options_(options), peers_(fcl_setups(mesh)), size_(aabb_diagonal(bounds_of(mesh))),
          mesh_(mesh_of(mesh.positions, FPK_TRIANGLES, mesh.indices)),
          fixed_(place(glms_mat4_identity())) {
    }

    // Turned copies that come from any side, until the gap is about that part of their size. A
    // negative one takes them that far past their first contact.
    std::vector<mat4s> poses_at(float gap) {
        Random random(6);
        std::vector<mat4s> poses(options_.quick ? 4 : 100);
        for (mat4s &pose : poses) {
            const vec3s away = to_cglm(random.direction());
            const mat4s turn = glms_rotate_make(random.between(0, 6), to_cglm(random.direction()));
            const auto at = [&](float offset) {
                return glms_mat4_mul(glms_translate_make(glms_vec3_scale(away, offset)), turn);
            };
            float offset = 3 * size_;
            for (int step = 0; step < 8; step++) {
                offset -= distance_to(place(at(offset))) - std::max(gap, 0.0F) * size_;
            }
            pose = at(offset + std::min(gap, 0.0F) * size_);
        }
        return poses;
    }

    Result race(const std::vector<mat4s> &poses) {
        std::vector<fpk_object> copies;
        copies.reserve(poses.size());
        for (const mat4s &pose : poses) {
            copies.push_back(place(pose));
        }
        const auto items = static_cast<double>(poses.size());
        const auto ours = [this](fpk_object copy) { return distance_to(copy); };
        std::vector<Contender> contenders = {
            {"fastpick", [&] { std::ranges::for_each(copies, ours); }, items}};
        for (const FclSetup &peer : peers_) {
            for (size_t i = 0; i < poses.size(); i++) {
                require(std::abs(ours(copies[i]) - peer.distance(poses[i])) <= 1e-5 * size_,
                        "a distance differs from FCL's");
            }
            contenders.push_back(
                {peer.name, [&] { std::ranges::for_each(poses, peer.distance); }, items});
        }
        Result result = time_interleaved(options_, contenders, {.min_rounds = 3});
        for (const fpk_object copy : copies) {
            result.worst = std::max(result.worst, shortest_of_three([&] { ours(copy); }));
        }
        return result;
    }

  private:
    fpk_object place(const mat4s &pose) {
        fpk_object_desc desc{};
        desc.mesh = mesh_.get();
        desc.transform = pose.raw[0];
        fpk_object object = 0;
        require_ok(fpk_scene_add(scene_.get(), &desc, &object));
        require_ok(fpk_scene_commit(scene_.get()));
        return object;
    }

    [[nodiscard]] float distance_to(fpk_object copy) const {
        fpk_hit on_fixed, on_copy;
        require_ok(
            fpk_scene_distance(scene_.get(), fixed_, copy, INFINITY, nullptr, &on_fixed, &on_copy));
        require(on_fixed.found, "two meshes have no nearest points");
        return on_fixed.t;
    }

    const Options &options_;
    std::vector<FclSetup> peers_;
    float size_;
    MeshHandle mesh_;
    SceneHandle scene_ = create_scene();
    fpk_object fixed_;
};

// Two squares, a twentieth of their side apart. A tilt is in the vertices, so no AABB is flat.
Result parallel_faces(const Options &options, size_t triangles, float tilt) {
    const mat4s turn = glms_rotate_make(tilt, {{1, 2, 0.5F}});
    Mesh face;
    append(face, tessellation(on_square, scaled(options, triangles)), turn);
    const vec3s apart = glms_mat4_mulv3(turn, {{0.013F, 0.007F, 0.1F}}, 0);
    return MeshPair(options, face).race({glms_translate_make(apart)});
}

} // namespace

void add_distance_rows(Suite &suite) {
    const Options &options = suite.options;
    const std::pair<std::string, float> gaps[] = {
        {"far", 1.0F}, {"near", 0.1F}, {"close", 0.002F}, {"clash", -0.1F}};
    for (const auto &[name, gap] : gaps) {
        suite.add("distance/bunny/" + name, {1, 3}, [&suite, &options, gap = gap] {
            MeshPair &pair = suite.shared("two bunnies", [&] {
                return std::make_shared<MeshPair>(
                    options, options.quick ? torus() : flattened(load_bunny()).meshes[0]);
            });
            return pair.race(pair.poses_at(gap));
        });
    }
    suite.add("worst/distance/parallel", {},
              [&options] { return parallel_faces(options, 70000, 0); });
    suite.add("worst/distance/parallel_tilted", {},
              [&options] { return parallel_faces(options, 70000, 0.7F); });
}

} // namespace bench
