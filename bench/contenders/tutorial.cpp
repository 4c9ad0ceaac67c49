// Compiled with the optimiser on, but not its vectoriser.
#include "contenders/tutorial.h"

#include "contenders/vector.h"

#include <algorithm>

namespace bench {
namespace {

using Vec = Vector<float>;

struct Ray {
    Vec origin, direction, inverse;
    float t_min, t_max;

    explicit Ray(const fpk_ray &ray)
        : origin(ray.origin), direction(ray.direction),
          inverse(1 / direction.x, 1 / direction.y, 1 / direction.z), t_min(ray.t_min),
          t_max(ray.t_max) {
    }

    [[nodiscard]] float first_of(float entry, float exit) const {
        const float t = entry >= t_min ? entry : exit;
        return t >= t_min && t <= t_max ? t : INFINITY;
    }
};

// The slab test (Kay and Kajiya 1986), with the reciprocals taken once a ray.
inline float distance(const Ray &ray, const fpk_box &box) {
    const Vec a = (Vec(box.min) - ray.origin).times(ray.inverse);
    const Vec b = (Vec(box.max) - ray.origin).times(ray.inverse);
    const float entry = std::max({std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)});
    const float exit = std::min({std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)});
    return entry <= exit ? ray.first_of(entry, exit) : INFINITY;
}

// From the ray's closest approach, since the plain quadratic loses small, far spheres.
inline float distance(const Ray &ray, const fpk_sphere &sphere) {
    const Vec to_center = Vec(sphere.center) - ray.origin;
    const float scale = 1 / ray.direction.dot(ray.direction);
    const float closest = to_center.dot(ray.direction) * scale;
    const Vec gap = to_center - ray.direction * closest;
    const float depth = sphere.radius * sphere.radius - gap.dot(gap);
    if (depth < 0) {
        return INFINITY;
    }
    const float half_chord = std::sqrt(depth * scale);
    return ray.first_of(closest - half_chord, closest + half_chord);
}

// Möller and Trumbore 1997.
inline float distance(const Ray &ray, const Triangle &triangle) {
    const Vec v0(triangle[0]);
    const Vec edge1 = Vec(triangle[1]) - v0, edge2 = Vec(triangle[2]) - v0;
    const Vec p = ray.direction.cross(edge2);
    const float determinant = edge1.dot(p);
    if (determinant == 0) {
        return INFINITY;
    }
    const float inverse = 1 / determinant;
    const Vec s = ray.origin - v0;
    const float u = s.dot(p) * inverse;
    if (u < 0 || u > 1) {
        return INFINITY;
    }
    const Vec q = s.cross(edge1);
    const float v = ray.direction.dot(q) * inverse;
    if (v < 0 || u + v > 1) {
        return INFINITY;
    }
    const float t = edge2.dot(q) * inverse;
    return ray.first_of(t, t);
}

fpk_ray to_object_space(const fpk_ray &ray, const mat4s &transform) {
    const float *m = transform.raw[0];
    const Vec x(m[0], m[1], m[2]), y(m[4], m[5], m[6]), z(m[8], m[9], m[10]);
    const float inverse = 1 / x.dot(y.cross(z));
    const auto undo = [&](Vec v) {
        return fpk_vec3{v.dot(y.cross(z)) * inverse, v.dot(z.cross(x)) * inverse,
                        v.dot(x.cross(y)) * inverse};
    };
    return {undo(Vec(ray.origin) - Vec(m[12], m[13], m[14])), ray.t_min, undo(Vec(ray.direction)),
            ray.t_max};
}

class Tutorial final : public Picker {
  public:
    explicit Tutorial(const World &world) : world_(world) {
    }

    [[nodiscard]] std::string name() const override {
        return "tutorial loop";
    }

    void build() override {
        copy_triangles();
        if (world_.kind == Kind::Instances) {
            boxes_ = object_bounds(world_);
        } else if (world_.kind == Kind::Spheres) {
            for (size_t i = 0; i < world_.size(); ++i) {
                spheres_.push_back({world_.position(i), world_.sphere_radius});
            }
        }
    }

    void discard() override {
        triangles_.clear();
        boxes_.clear();
        spheres_.clear();
    }

    ByteCounter build_counted() override {
        build();
        return {}; // no BVH
    }

    Work prepare_update(const Moved &moved) override {
        if (world_.kind == Kind::Mesh) {
            copy_triangles();
        }
        return [this, moved] {
            for (const uint32_t i : moved) {
                if (world_.kind == Kind::Spheres) {
                    spheres_[i].center = world_.position(i);
                } else {
                    boxes_[i] = transformed(mesh_bounds_[world_.mesh_of[i]], world_.transforms[i]);
                }
            }
        };
    }

    [[nodiscard]] Answer pick(const fpk_ray &ray) const override {
        if (world_.kind == Kind::Mesh) {
            return loop_nearest<Triangle>(ray, triangles_[0]);
        }
        if (world_.kind == Kind::Spheres) {
            const Answer nearest = loop_nearest<fpk_sphere>(ray, spheres_);
            return {nearest.t, nearest.primitive, 0};
        }
        return pick_instance(ray);
    }

    // It answers an even sample of the rays: about two million tests' worth.
    [[nodiscard]] std::vector<Cast> casts(Job job, const Rays &rays) const override {
        const size_t tests = world_.size() + world_.triangle_count();
        const size_t sample = std::clamp<size_t>(2000000 / tests, 8, 256);
        const auto answer = [this, job](const fpk_ray &ray) {
            const Answer nearest = pick(ray);
            return job == Job::AnyHit && nearest.found() ? Answer{0} : nearest;
        };
        return {cast_each(name(), rays, answer, rays.size() / sample | 1)};
    }

  private:
    void copy_triangles() {
        triangles_.clear();
        mesh_bounds_.clear();
        for (const Mesh &mesh : world_.meshes) {
            std::vector<Triangle> &list = triangles_.emplace_back(mesh.triangle_count());
            for (size_t i = 0; i < list.size(); ++i) {
                list[i] = mesh.triangle(i);
            }
            mesh_bounds_.push_back(bounds_of(mesh));
        }
    }

    [[nodiscard]] Answer pick_instance(const fpk_ray &ray) const {
        const Ray prepared(ray);
        Answer best;
        for (size_t i = 0; i < boxes_.size(); ++i) {
            if (distance(prepared, boxes_[i]) < INFINITY) {
                const Answer hit = loop_nearest<Triangle>(
                    to_object_space(ray, world_.transforms[i]), triangles_[world_.mesh_of[i]]);
                if (hit.t < best.t) {
                    best = {hit.t, static_cast<uint32_t>(i), hit.primitive};
                }
            }
        }
        return best;
    }

    const World &world_;
    std::vector<std::vector<Triangle>> triangles_; // of each mesh
    std::vector<fpk_box> mesh_bounds_;
    std::vector<fpk_box> boxes_;
    std::vector<fpk_sphere> spheres_;
};

} // namespace

template <typename Shape>
void loop_distances(const fpk_ray &ray, std::span<const Shape> shapes, float *t) {
    const Ray prepared(ray);
    for (size_t i = 0; i < shapes.size(); ++i) {
        t[i] = distance(prepared, shapes[i]);
    }
}

template <typename Shape> Answer loop_nearest(const fpk_ray &ray, std::span<const Shape> shapes) {
    const Ray prepared(ray);
    Answer best;
    for (size_t i = 0; i < shapes.size(); ++i) {
        const float t = distance(prepared, shapes[i]);
        if (t < best.t) {
            best = {t, 0, static_cast<uint32_t>(i)};
        }
    }
    return best;
}

template void loop_distances(const fpk_ray &, std::span<const fpk_box>, float *);
template void loop_distances(const fpk_ray &, std::span<const fpk_sphere>, float *);
template void loop_distances(const fpk_ray &, std::span<const Triangle>, float *);
template Answer loop_nearest(const fpk_ray &, std::span<const fpk_box>);
template Answer loop_nearest(const fpk_ray &, std::span<const fpk_sphere>);
template Answer loop_nearest(const fpk_ray &, std::span<const Triangle>);

std::unique_ptr<Picker> make_tutorial(const World &world) {
    return std::make_unique<Tutorial>(world);
}

} // namespace bench
