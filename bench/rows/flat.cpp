// The kernels with no BVH, on each ISA, against the tutorial loop. Figures are for one shape.
#include "contenders/reference.h"
#include "contenders/tutorial.h"
#include "harness/require.h"
#include "inputs/random.h"
#include "rows/rows.h"

#include <fastpick/kernels.h>

#include <algorithm>
#include <bit>

namespace bench {
namespace {

// Few enough shapes to stay in the cache, and too many tests for the branch predictor to learn.
constexpr size_t shape_count = 1000;
constexpr size_t ray_count = 512;
constexpr fpk_box region = {{-20, -20, -20}, {20, 20, 20}};

using Columns = std::vector<const float *>;

struct Boxes {
    using Shape = fpk_box;
    static constexpr auto distances = fpk_ray_boxes;
    static constexpr auto nearest = fpk_ray_boxes_nearest;

    static Shape around(fpk_vec3 center, Random &random) {
        const vec3s half = to_cglm(random.inside({{0.2F, 0.2F, 0.2F}, {1, 1, 1}}));
        return {to_fpk(glms_vec3_sub(to_cglm(center), half)),
                to_fpk(glms_vec3_add(to_cglm(center), half))};
    }
    static fpk_box_arrays arrays(const Columns &c) {
        return {{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, shape_count};
    }
};

struct Spheres {
    using Shape = fpk_sphere;
    static constexpr auto distances = fpk_ray_spheres;
    static constexpr auto nearest = fpk_ray_spheres_nearest;

    static Shape around(fpk_vec3 center, Random &random) {
        return {center, random.between(0.3F, 1.2F)};
    }
    static fpk_sphere_arrays arrays(const Columns &c) {
        return {{c[0], c[1], c[2]}, c[3], shape_count};
    }
};

struct Triangles {
    using Shape = Triangle;
    static constexpr auto distances = fpk_ray_triangles;
    static constexpr auto nearest = fpk_ray_triangles_nearest;

    static Shape around(fpk_vec3 center, Random &random) {
        const auto corner = [&] {
            return to_fpk(
                glms_vec3_add(to_cglm(center), glms_vec3_scale(to_cglm(random.direction()), 2)));
        };
        return {corner(), corner(), corner()};
    }
    static fpk_triangle_arrays arrays(const Columns &c) {
        return {{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, {c[6], c[7], c[8]}, shape_count};
    }
};

// The same shapes as an array of structs, for the loop, and as a struct of arrays.
template <typename Family> class Flat {
    using Shape = typename Family::Shape;
    static constexpr size_t fields = sizeof(Shape) / sizeof(float);

  public:
    Flat() : rays_(random_rays(region, Viewpoint::Outside, ray_count)) {
        Random random(5);
        for (size_t i = 0; i < shape_count; ++i) {
            shapes_.push_back(Family::around(random.inside(region), random));
            const auto numbers = std::bit_cast<std::array<float, fields>>(shapes_.back());
            for (size_t field = 0; field < fields; ++field) {
                columns_[field].push_back(numbers[field]);
            }
        }
        Columns starts;
        for (const std::vector<float> &column : columns_) {
            starts.push_back(column.data());
        }
        arrays_ = Family::arrays(starts);
    }

    [[nodiscard]] Result time_distances(const Options &options) const {
        std::vector<float> ours(shape_count), theirs(shape_count);
        const auto kernel = [&](const fpk_ray &ray) {
            require_ok(Family::distances(&ray, &arrays_, ours.data()));
        };
        const auto loop = [&](const fpk_ray &ray) {
            loop_distances<Shape>(ray, shapes_, theirs.data());
        };
        Comparison comparison(reference());
        for (const fpk_ray &ray : rays_) {
            kernel(ray);
            loop(ray);
            for (uint32_t i = 0; i < shape_count; ++i) {
                comparison.add(ray, {ours[i], 0, i}, {theirs[i], 0, i});
            }
        }
        return time_over_rays(options, comparison, kernel, loop);
    }

    [[nodiscard]] Result time_nearest(const Options &options) const {
        Answer ours, theirs;
        const auto kernel = [&](const fpk_ray &ray) {
            fpk_nearest hit;
            require_ok(Family::nearest(&ray, &arrays_, &hit));
            ours = hit.found ? Answer{hit.t, 0, static_cast<uint32_t>(hit.index)} : Answer{};
        };
        const auto loop = [&](const fpk_ray &ray) { theirs = loop_nearest<Shape>(ray, shapes_); };
        Comparison comparison(reference());
        for (const fpk_ray &ray : rays_) {
            kernel(ray);
            loop(ray);
            comparison.add(ray, ours, theirs);
        }
        return time_over_rays(options, comparison, kernel, loop);
    }

  private:
    [[nodiscard]] ReferenceIntersector reference() const {
        return [this](const fpk_ray &ray, const Answer &answer) {
            return intersect(ray, shapes_.at(answer.primitive));
        };
    }

    template <typename Kernel, typename Loop>
    [[nodiscard]] Result time_over_rays(const Options &options, const Comparison &comparison,
                                        const Kernel &kernel, const Loop &loop) const {
        require(comparison.hits() > 0, "no ray hits, so the comparison proves nothing");
        const std::string note = comparison.conclude();
        const auto over_rays = [this](const char *name, const auto &test) {
            const auto round = [this, &test] { std::for_each(rays_.begin(), rays_.end(), test); };
            return Contender{name, round, shape_count * ray_count};
        };
        Result result = time_interleaved(
            options, {over_rays("fastpick", kernel), over_rays("tutorial loop", loop)});
        result.note = note;
        return result;
    }

    Rays rays_;
    std::vector<Shape> shapes_;
    std::array<std::vector<float>, fields> columns_;
    decltype(Family::arrays({})) arrays_{};
};

// Switches to an ISA for as long as it lives.
struct OnIsa {
    explicit OnIsa(const std::string &isa) : available(fpk_isa_select(isa.c_str()) == FPK_OK) {
    }
    OnIsa(const OnIsa &) = delete;
    OnIsa &operator=(const OnIsa &) = delete;
    ~OnIsa() {
        fpk_isa_select(before.c_str());
    }

    const std::string before = fpk_isa_name();
    const bool available;
};

template <typename Family>
void add_family(Suite &suite, const std::string &family, const std::string &isa) {
    const Target target{isa.starts_with("avx") ? 10.0 : 0.0};
    const auto add = [&](const char *row, auto method) {
        suite.add("flat/" + isa + "/" + family + row, target, [=, &suite] {
            const OnIsa scope(isa);
            return (Flat<Family>().*method)(suite.options);
        });
    };
    add("_all", &Flat<Family>::time_distances);
    add("_nearest", &Flat<Family>::time_nearest);
}

} // namespace

void add_flat_rows(Suite &suite) {
    const std::string highest = fpk_isa_name();
    for (const char *isa : {"portable", "neon", "sse2", "avx2", "avx512"}) {
        if (OnIsa(isa).available) {
            add_family<Boxes>(suite, "boxes", isa);
            add_family<Spheres>(suite, "spheres", isa);
            add_family<Triangles>(suite, "triangles", isa);
        }
        if (isa == highest) {
            break;
        }
    }
}

} // namespace bench
