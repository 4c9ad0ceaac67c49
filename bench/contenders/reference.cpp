#include "contenders/reference.h"

#include "contenders/vector.h"
#include "harness/require.h"

#include <algorithm>
#include <sstream>

namespace bench {
namespace {

using Vec = Vector<double>;

// A coordinate's relative error after the dozen or so float operations of a transform and a test.
constexpr double relative_rounding = 16 * 0x1p-24;

Intersection intersect_triangle(const fpk_ray &ray, const std::array<Vec, 3> &corners,
                                double magnitude) {
    const Vec origin(ray.origin), direction(ray.direction);
    const Vec normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    const double facing = normal.dot(direction);
    const double rounding = relative_rounding * (origin.length() + magnitude);
    double clearance = INFINITY, longest = 0;
    for (size_t i = 0; i < 3; ++i) {
        const Vec edge = corners[(i + 1) % 3] - corners[i];
        const Vec outward = edge.cross(direction);
        const double gap = outward.dot(corners[i] - origin) / outward.length();
        clearance = std::min(clearance, facing > 0 ? gap : -gap);
        longest = std::max(longest, edge.length());
    }
    // The plane of a thin triangle is uncertain, and more so its distance along a grazing ray.
    return {normal.dot(corners[0] - origin) / facing,
            rounding * longest * longest / std::abs(facing), clearance, rounding};
}

Intersection intersect_instance(const fpk_ray &ray, const Triangle &triangle,
                                const mat4s &transform) {
    const float *m = transform.raw[0];
    const Vec x(m[0], m[1], m[2]), y(m[4], m[5], m[6]), z(m[8], m[9], m[10]);
    const Vec offset(m[12], m[13], m[14]);
    const auto place = [&](fpk_vec3 p) { return x * p.x + y * p.y + z * p.z + offset; };
    const std::array<Vec, 3> corners = {place(triangle[0]), place(triangle[1]), place(triangle[2])};
    const double farthest =
        std::max({corners[0].length(), corners[1].length(), corners[2].length()});
    return intersect_triangle(ray, corners, farthest + offset.length());
}

// Where fastpick is exact, all that is left is the reference test's own rounding, in double.
double our_rounding(const Intersection &intersection) {
    return intersection.exact ? intersection.rounding * 0x1p-24 : intersection.rounding;
}

bool is_true(const Answer &answer, const Intersection &intersection, double rounding) {
    return intersection.clearance >= -rounding &&
           std::abs(answer.t - intersection.t) <= intersection.t_error;
}

bool is_same_hit(const Answer &a, const Answer &b) {
    return a.object == b.object && a.primitive == b.primitive && std::abs(a.t - b.t) <= 1e-5F * a.t;
}

[[noreturn]] void fail(const char *why, const fpk_ray &ray, const Answer &ours,
                       const Answer &theirs) {
    std::ostringstream text;
    text.precision(9);
    const auto vector = [&](const char *label, fpk_vec3 v) {
        text << label << v.x << ',' << v.y << ',' << v.z;
    };
    const auto answer = [&](const char *label, const Answer &a) {
        text << label << " t " << a.t << ", object " << a.object << ", primitive " << a.primitive;
    };
    text << why;
    vector(": ray from ", ray.origin);
    vector(" along ", ray.direction);
    answer("; fastpick", ours);
    answer("; peer", theirs);
    throw std::runtime_error(text.str());
}

} // namespace

Intersection intersect(const fpk_ray &ray, const fpk_box &box) {
    const Vec origin(ray.origin), direction(ray.direction);
    const Vec inverse(1 / direction.x, 1 / direction.y, 1 / direction.z);
    const Vec a = (Vec(box.min) - origin).times(inverse),
              b = (Vec(box.max) - origin).times(inverse);
    const double entry = std::max({std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)});
    const double exit = std::min({std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)});
    // The chord stands in for the clearance: both are zero on the outline.
    const double rounding = relative_rounding * std::abs(exit);
    return {entry >= ray.t_min ? entry : exit, rounding, exit - entry, rounding};
}

Intersection intersect(const fpk_ray &ray, const fpk_sphere &sphere) {
    const Vec origin(ray.origin), direction(ray.direction), center(sphere.center);
    const double speed = direction.length(), radius = sphere.radius;
    const double closest = (center - origin).dot(direction) / (speed * speed);
    const double gap = (center - origin - direction * closest).length();
    const double rounding = relative_rounding * (origin.length() + center.length());
    const auto half_chord = [&](double r) {
        return std::sqrt(std::max(r * r - gap * gap, 0.0)) / speed;
    };
    const double entry = closest - half_chord(radius);
    return {entry >= ray.t_min ? entry : closest + half_chord(radius),
            rounding / speed + half_chord(radius + rounding) - half_chord(radius - rounding),
            radius - gap, rounding};
}

Intersection intersect(const fpk_ray &ray, const Triangle &triangle) {
    Intersection result = intersect_instance(ray, triangle, glms_mat4_identity());
    result.exact = true;
    return result;
}

ReferenceIntersector reference_for(const World &world) {
    return [&world](const fpk_ray &ray, const Answer &answer) {
        const bool in_scene = world.kind != Kind::Mesh;
        require(!in_scene || answer.object < world.size(), "an answer names no object");
        if (world.kind == Kind::Spheres) {
            return intersect(ray, fpk_sphere{world.position(answer.object), world.sphere_radius});
        }
        const Mesh &mesh = world.meshes[in_scene ? world.mesh_of[answer.object] : 0];
        require(answer.primitive < mesh.triangle_count(), "an answer names no triangle");
        const Triangle triangle = mesh.triangle(answer.primitive);
        return in_scene ? intersect_instance(ray, triangle, world.transforms[answer.object])
                        : intersect(ray, triangle);
    };
}

void Comparison::add(const fpk_ray &ray, const Answer &ours, const Answer &theirs) {
    ++compared_;
    hits_ += ours.found() ? 1U : 0U;
    if (ours.found() == theirs.found() && (!ours.found() || is_same_hit(ours, theirs))) {
        return;
    }
    const Intersection miss{INFINITY, 0, 0, 0};
    const Intersection a = ours.found() ? reference_(ray, ours) : miss;
    const Intersection b = theirs.found() ? reference_(ray, theirs) : miss;
    if (ours.found() && !is_true(ours, a, our_rounding(a))) {
        fail("fastpick's hit is not there", ray, ours, theirs);
    }
    if (theirs.found() && !is_true(theirs, b, b.rounding)) {
        fail("the peer's hit is not there", ray, ours, theirs);
    }
    if (std::abs(a.t - b.t) <= a.t_error + b.t_error) {
        return;
    }
    const Intersection &nearer = a.t < b.t ? a : b;
    const bool at_the_start = nearer.t - ray.t_min <= nearer.t_error;
    if (nearer.clearance > (a.t < b.t ? a.rounding : our_rounding(b)) && !at_the_start) {
        fail(a.t < b.t ? "the peer missed a hit" : "fastpick missed a hit", ray, ours, theirs);
    }
    ++edge_cases_;
}

void Comparison::add(const Rays &rays, const Answers &ours, const Cast &theirs) {
    theirs.run();
    const Answers sample = theirs.answers();
    for (size_t i = 0; i < sample.size(); ++i) {
        add(rays[i * theirs.stride], ours[i * theirs.stride], sample[i]);
    }
}

std::string Comparison::conclude() const {
    require(edge_cases_ <= 2 + compared_ / 1000, "answers differ on edges for over 1 ray in 1,000");
    if (edge_cases_ == 0) {
        return "";
    }
    return std::to_string(edge_cases_) + " of " + std::to_string(compared_) + " differ on edges";
}

} // namespace bench
