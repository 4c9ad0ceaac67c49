// Overlaps with a sphere and a frustum, and a sculpting brush, against plain loops.
#include "contenders/marquee.h"
#include "contenders/vector.h"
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

using Vec = Vector<float>;

// A sphere about the origin reaches a triangle at one of its sides, or through its face.
bool reaches(float radius, const std::array<Vec, 3> &corners) {
    const Vec normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    const float height = normal.dot(corners[0]);
    if (height * height > radius * radius * normal.dot(normal)) {
        return false;
    }
    bool is_over_face = true;
    for (size_t i = 0; i < 3; i++) {
        const Vec from = corners[i], side = corners[(i + 1) % 3] - from;
        const Vec nearest = from + side * std::clamp(-from.dot(side) / side.dot(side), 0.0F, 1.0F);
        if (nearest.dot(nearest) <= radius * radius) {
            return true;
        }
        is_over_face &= from.cross(side).dot(normal) > 0;
    }
    return is_over_face;
}

bool reaches(const fpk_sphere &sphere, const Triangle &triangle) {
    const Vec center(sphere.center);
    return reaches(sphere.radius, {Vec(triangle[0]) - center, Vec(triangle[1]) - center,
                                   Vec(triangle[2]) - center});
}

bool reaches(const fpk_sphere &sphere, const fpk_box &box) {
    const fpk_vec3 c = sphere.center;
    const Vec gap =
        Vec(c) - Vec(std::clamp(c.x, box.min.x, box.max.x), std::clamp(c.y, box.min.y, box.max.y),
                     std::clamp(c.z, box.min.z, box.max.z));
    return gap.dot(gap) <= sphere.radius * sphere.radius;
}

fpk_object_desc probe_of(const fpk_sphere &sphere) {
    fpk_object_desc probe{};
    probe.shape = FPK_SHAPE_SPHERE;
    probe.sphere = sphere;
    return probe;
}

using SphereQuery = std::function<void(const fpk_sphere &, Selection &)>;

// The loop works in floats, so our answer must lie between its own for two slightly other radii.
Result race_spheres(const Options &options, const std::vector<fpk_sphere> &spheres,
                    const SphereQuery &ours, const SphereQuery &loop) {
    Selection found, fewer, more;
    size_t total = 0;
    double worst = 0;
    for (const fpk_sphere &sphere : spheres) {
        worst = std::max(worst, shortest_of_three([&] { ours(sphere, found); }));
        loop({sphere.center, sphere.radius * 0.9999F}, fewer);
        loop({sphere.center, sphere.radius * 1.0001F}, more);
        require(std::ranges::includes(found, fewer) && std::ranges::includes(more, found),
                "an overlap differs from the loop's");
        total += found.size();
    }
    require(total > 0, "nothing is touched, so the comparison proves nothing");
    const auto over_spheres = [&](const char *name, const SphereQuery &query) {
        const auto round = [&] {
            for (const fpk_sphere &sphere : spheres) {
                query(sphere, found);
            }
        };
        return Contender{name, round, static_cast<double>(spheres.size())};
    };
    Result result = time_interleaved(
        options, {over_spheres("fastpick", ours), over_spheres("plain loop", loop)});
    result.note = "lists " + std::to_string(total / spheres.size());
    result.worst = worst;
    return result;
}

class OverlapField {
  public:
    explicit OverlapField(const Options &options)
        : options_(options), world_(tumbled_field(scaled(options, 100000))), ours_(world_),
          handles_(world_.size()) {
        ours_.build();
    }

    Result sphere(float radius) {
        Random random(7);
        std::vector<fpk_sphere> spheres(32);
        std::ranges::generate(spheres, [&] {
            return fpk_sphere{random.inside(world_.focus), radius};
        });
        const std::vector<fpk_box> boxes = object_bounds(world_);
        const auto ours = [this](const fpk_sphere &ball, Selection &found) {
            const fpk_object_desc probe = probe_of(ball);
            overlap(&probe, {}, found);
        };
        return race_spheres(options_, spheres, ours, [&](const fpk_sphere &ball, Selection &found) {
            found.clear();
            for (uint32_t i = 0; i < boxes.size(); i++) {
                if (reaches(ball, boxes[i]) && reaches_instance(ball, i)) {
                    found.push_back(i);
                }
            }
        });
    }

    Result frustum() {
        const fpk_camera camera = fixed_camera();
        const std::array<fpk_plane, 6> planes = frustum_planes(camera, camera.viewport);
        fpk_query query{};
        query.clip_planes = planes.data();
        query.clip_plane_count = planes.size();
        const MarqueeLoop loop(world_);
        Selection ours, theirs, differing;
        const std::vector<Contender> contenders = {
            {"fastpick", [&] { overlap(nullptr, query, ours); }},
            {"plain loop", [&] { loop.touching(camera, camera.viewport, theirs); }}};
        contenders[0].round();
        contenders[1].round();
        std::ranges::set_symmetric_difference(ours, theirs, std::back_inserter(differing));
        require(!ours.empty() && differing.size() <= ours.size() / 2000,
                "a frustum's objects differ from the loop's");
        Result result = time_interleaved(options_, contenders);
        result.note = "lists " + std::to_string(ours.size());
        return result;
    }

  private:
    // A handle's upper half counts the objects from 1, in a scene that has only grown.
    void overlap(const fpk_object_desc *probe, const fpk_query &query, Selection &found) {
        size_t count = 0;
        require_ok(fpk_scene_overlap(ours_.scene(), probe, &query, handles_.data(), handles_.size(),
                                     &count));
        found.resize(count);
        for (size_t i = 0; i < count; i++) {
            found[i] = static_cast<uint32_t>(handles_[i] >> 32) - 1;
        }
    }

    [[nodiscard]] bool reaches_instance(fpk_sphere sphere, uint32_t object) const {
        mat4s inverse = world_.transforms[object];
        glm_inv_tr(inverse.raw);
        sphere.center = to_fpk(glms_mat4_mulv3(inverse, to_cglm(sphere.center), 1));
        const Mesh &mesh = world_.meshes[world_.mesh_of[object]];
        for (size_t i = 0; i < mesh.triangle_count(); i++) {
            if (reaches(sphere, mesh.triangle(i))) {
                return true;
            }
        }
        return false;
    }

    const Options &options_;
    World world_;
    Fastpick ours_;
    std::vector<fpk_object> handles_;
};

class Sculpture {
  public:
    explicit Sculpture(const Options &options)
        : options_(options), shape_(load_fine_bunny(options.quick).meshes[0]),
          elements_(shape_.triangle_count()) {
        object_ = add_selectable(scene_.get(), shape_);
    }

    // The radius is a part of the mesh's size.
    Result brush(fpk_element_kind kind, float radius) {
        std::vector<bool> is_used(shape_.positions.size());
        for (const uint32_t index : shape_.indices) {
            is_used[index] = true;
        }
        Random random(9);
        std::vector<fpk_sphere> spheres(8);
        for (fpk_sphere &sphere : spheres) {
            sphere = {shape_.triangle(random.below(shape_.triangle_count()))[0],
                      radius * aabb_diagonal(bounds_of(shape_))};
        }
        const auto ours = [&](const fpk_sphere &ball, Selection &found) {
            const fpk_object_desc probe = probe_of(ball);
            size_t count = 0;
            require_ok(fpk_scene_overlap_elements(scene_.get(), object_, &probe, kind, nullptr,
                                                  elements_.data(), elements_.size(), &count));
            found.resize(count);
            std::transform(elements_.data(), elements_.data() + count, found.begin(),
                           [](fpk_element element) { return element.index; });
        };
        return race_spheres(options_, spheres, ours, [&](const fpk_sphere &ball, Selection &found) {
            found.clear();
            for (uint32_t i = 0; kind == FPK_ELEMENT_VERTEX && i < is_used.size(); i++) {
                const Vec gap = Vec(shape_.positions[i]) - Vec(ball.center);
                if (gap.dot(gap) <= ball.radius * ball.radius && is_used[i]) {
                    found.push_back(i);
                }
            }
            for (uint32_t i = 0; kind == FPK_ELEMENT_PRIMITIVE && i < elements_.size(); i++) {
                if (reaches(ball, shape_.triangle(i))) {
                    found.push_back(i);
                }
            }
        });
    }

  private:
    const Options &options_;
    Mesh shape_;
    std::vector<fpk_element> elements_;
    SceneHandle scene_ = create_scene();
    fpk_object object_ = 0;
};

template <typename Input> Input &input(Suite &suite, const char *key) {
    return suite.shared(key, [&] { return std::make_shared<Input>(suite.options); });
}

} // namespace

void add_overlap_rows(Suite &suite) {
    const auto field = [&suite]() -> auto & {
        return input<OverlapField>(suite, "overlap field");
    };
    suite.add("overlap/100k/small_sphere", {}, [field] { return field().sphere(3); });
    suite.add("overlap/100k/large_sphere", {}, [field] { return field().sphere(30); });
    suite.add("overlap/100k/frustum", {}, [field] { return field().frustum(); });
    const auto add_brush = [&suite](const std::string &name, fpk_element_kind kind, float radius) {
        suite.add("overlap/bunny_1m/" + name, {}, [&suite, kind, radius] {
            return input<Sculpture>(suite, "sculpture").brush(kind, radius);
        });
    };
    add_brush("small_brush_vertices", FPK_ELEMENT_VERTEX, 0.01F);
    add_brush("small_brush_triangles", FPK_ELEMENT_PRIMITIVE, 0.01F);
    add_brush("large_brush_vertices", FPK_ELEMENT_VERTEX, 0.1F);
    add_brush("large_brush_triangles", FPK_ELEMENT_PRIMITIVE, 0.1F);
}

} // namespace bench
