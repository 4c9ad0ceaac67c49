// fpk_scene_section, beside a loop over every triangle.
#include "harness/require.h"
#include "inputs/models.h"
#include "inputs/random.h"
#include "inputs/scene_parts.h"
#include "inputs/scenes.h"
#include "rows/pickers.h"
#include "rows/rows.h"

#include <map>

namespace bench {
namespace {

using Segments = std::vector<fpk_segment>;
using Planes = std::vector<fpk_plane>;

// The loop works in floats and in each instance's own space. It does not chain its segments.
void cut_each_triangle(const Mesh &mesh, const mat4s &transform, fpk_object object, fpk_plane plane,
                       Segments &segments) {
    const vec4s local = glms_mat4_mulv(glms_mat4_transpose(transform),
                                       glms_vec4(to_cglm(plane.normal), plane.offset));
    const auto height = [local, positions = mesh.positions.data()](uint32_t vertex) {
        const fpk_vec3 &p = positions[vertex];
        return local.x * p.x + local.y * p.y + local.z * p.z + local.w;
    };
    const uint32_t *indices = mesh.indices.data();
    for (size_t i = 0, count = mesh.triangle_count(); i < count; ++i, indices += 3) {
        const std::array heights = {height(indices[0]), height(indices[1]), height(indices[2])};
        if ((heights[0] > 0) == (heights[1] > 0) && (heights[0] > 0) == (heights[2] > 0)) {
            continue;
        }
        const Triangle corners = mesh.triangle(i);
        std::array<fpk_vec3, 2> ends{};
        for (size_t k = 0, last = 2; k < 3; last = k++) {
            if ((heights[last] > 0) != (heights[k] > 0)) {
                const vec3s point = glms_vec3_lerp(to_cglm(corners[last]), to_cglm(corners[k]),
                                                   heights[last] / (heights[last] - heights[k]));
                ends[heights[k] > 0 ? 1 : 0] = to_fpk(glms_mat4_mulv3(transform, point, 1));
            }
        }
        segments.push_back({object, ends[0], ends[1], static_cast<uint32_t>(i), 0});
    }
}

class Cutters {
  public:
    explicit Cutters(World world) : world_(std::move(world)), ours_(world_) {
        ours_.build();
    }

    // Planes of every slant, through the middle half of the world.
    [[nodiscard]] Planes random_planes(size_t count) const {
        Random random(1);
        Planes planes(count);
        for (fpk_plane &plane : planes) {
            const vec3s center =
                glms_vec3_center(to_cglm(world_.focus.min), to_cglm(world_.focus.max));
            const vec3s point = glms_vec3_center(center, to_cglm(random.inside(world_.focus)));
            plane.normal = random.direction();
            plane.offset = -glms_vec3_dot(to_cglm(plane.normal), point);
        }
        return planes;
    }

    Result race(const Options &options, const Planes &planes) {
        size_t total = 0;
        for (const fpk_plane plane : planes) {
            total += compare_answers(plane);
        }
        require(total > 0, "nothing is cut, so the comparison proves nothing");
        const auto each_plane = [&](const char *name, size_t (Cutters::*cut)(fpk_plane)) {
            const Work round = [this, &planes, cut] {
                for (const fpk_plane plane : planes) {
                    (this->*cut)(plane);
                }
            };
            return Contender{name, round, static_cast<double>(planes.size())};
        };
        Result result = time_interleaved(options, {each_plane("fastpick", &Cutters::section),
                                                   each_plane("scalar loop", &Cutters::loop)});
        result.note = std::to_string(total / planes.size()) + " segments";
        return result;
    }

  private:
    size_t section(fpk_plane plane) {
        size_t count = 0;
        require_ok(fpk_scene_section(ours_.scene(), plane, nullptr, chained_.data(),
                                     chained_.size(), &count));
        return count;
    }

    size_t loop(fpk_plane plane) {
        loose_.clear();
        for (size_t i = 0; i < world_.size(); ++i) {
            cut_each_triangle(world_.meshes[world_.mesh_of[i]], world_.transforms[i],
                              ours_.objects()[i], plane, loose_);
        }
        return loose_.size();
    }

    // Each triangle's segment must have the same length and middle in both answers. Where the plane
    // grazes an edge or a vertex, rounding moves a cut far, so 1% of the whole length may differ.
    size_t compare_answers(fpk_plane plane) {
        const size_t count = section(plane);
        chained_.resize(std::max(chained_.size(), count));
        section(plane);
        loop(plane);
        const auto length = [](const fpk_segment &s) {
            return glms_vec3_distance(to_cglm(s.a), to_cglm(s.b));
        };
        const auto middle = [](const fpk_segment &s) {
            return glms_vec3_center(to_cglm(s.a), to_cglm(s.b));
        };
        std::map<std::pair<fpk_object, uint32_t>, const fpk_segment *> theirs;
        double whole = 0;
        double matched = 0;
        for (const fpk_segment &segment : loose_) {
            theirs[{segment.object, segment.primitive}] = &segment;
            whole += length(segment);
        }
        const float margin = 1e-5F * aabb_diagonal(world_.focus);
        for (size_t i = 0; i < count; ++i) {
            const fpk_segment &segment = chained_[i];
            const auto found = theirs.find({segment.object, segment.primitive});
            whole += length(segment);
            if (found != theirs.end() &&
                std::abs(length(segment) - length(*found->second)) <= margin &&
                glms_vec3_distance(middle(segment), middle(*found->second)) <= margin) {
                matched += length(segment) + length(*found->second);
            }
        }
        require(matched >= 0.99 * whole, "the section differs from the loop's");
        return count;
    }

    World world_;
    Fastpick ours_;
    Segments chained_, loose_;
};

// A sheet in the plane z = 0, of which one vertex in `odds` is moved off it, up or down.
World rough_ground(size_t triangles, uint32_t odds) {
    Random random(2);
    Mesh mesh = tessellation(on_square, triangles);
    for (fpk_vec3 &position : mesh.positions) {
        position.z = random.below(odds) == 0 ? random.between(-0.01F, 0.01F) : 0;
    }
    return as_instance(world_of(std::move(mesh)));
}

// Upright blades about one axis, so that all their segments in the plane z = 0 meet at a point.
World paddle_wheel(size_t triangles) {
    Random random(3);
    Mesh mesh{{{0, 0, -1}, {0, 0, 1}}, {}};
    for (uint32_t i = 0; i < triangles; ++i) {
        mesh.positions.push_back(random.in_unit_ball());
        mesh.indices.insert(mesh.indices.end(), {i % 2, 1 - i % 2, i + 2});
    }
    return as_instance(world_of(std::move(mesh)));
}

void add_worst_rows(Suite &suite, size_t factor) {
    const Options &options = suite.options;
    const size_t triangles = scaled(options, factor * 1000000);
    const std::pair<std::string, std::function<World()>> worlds[] = {
        {"rough_ground", [=] { return rough_ground(triangles, 1); }},
        {"flat_ground", [=] { return rough_ground(triangles, 500); }},
        {"paddle_wheel", [=] { return paddle_wheel(triangles / 10); }}};
    for (const auto &[name, make] : worlds) {
        suite.add("worst/contours/" + name + (factor > 1 ? "_10x" : ""), {},
                  [&options, make = make] {
                      return Cutters(make()).race(options, {{{0, 0, 1}, 0}});
                  });
    }
}

} // namespace

void add_contour_rows(Suite &suite) {
    const Options &options = suite.options;
    const auto add = [&](const std::string &name, Target target, size_t plane_count,
                         const std::function<World()> &make) {
        suite.add("contours/" + name, target, [&options, plane_count, make] {
            Cutters cutters(make());
            return cutters.race(options, cutters.random_planes(plane_count));
        });
    };
    add("bunny_1m", {20, 50}, 16, [&] { return as_instance(load_fine_bunny(options.quick)); });
    add("house", {}, 16, load_house);
    add("10k", {}, 2, [&] { return tumbled_field(scaled(options, 10000)); });
    add_worst_rows(suite, 1);
    if (options.large) {
        add_worst_rows(suite, 10);
    }
}

} // namespace bench
