// Decides, in double, whether two different answers to a ray can both be explained by rounding.
#pragma once

#include "contenders/picker.h"

namespace bench {

// How a ray meets one shape, or passes by it.
struct Intersection {
    double t;
    double t_error;     // how far from t an answer in float may be
    double clearance;   // from the ray to the shape's outline as the ray sees it; negative outside
    double rounding;    // how far float arithmetic may move that outline
    bool exact = false; // fastpick decides this kind of test exactly, so gets no tolerance
};

Intersection intersect(const fpk_ray &ray, const fpk_box &box);
Intersection intersect(const fpk_ray &ray, const fpk_sphere &sphere);
Intersection intersect(const fpk_ray &ray, const Triangle &triangle);

// Intersects the ray, in double, with the shape that an answer names.
using ReferenceIntersector = std::function<Intersection(const fpk_ray &, const Answer &)>;

ReferenceIntersector reference_for(const World &world);

// Two answers agree if both are true hits at the same distance. Any other difference is
// tolerated only if the nearer hit is within rounding of its shape's edge, where peers leak.
class Comparison {
  public:
    explicit Comparison(ReferenceIntersector reference) : reference_(std::move(reference)) {
    }

    // Throws on a difference that is not tolerated.
    void add(const fpk_ray &ray, const Answer &ours, const Answer &theirs);

    // Runs the peer's cast, and adds every ray that it answers.
    void add(const Rays &rays, const Answers &ours, const Cast &theirs);

    // Throws if too many differences were tolerated. Returns a note, empty if none was.
    [[nodiscard]] std::string conclude() const;

    // How many of the compared rays fastpick hit with.
    [[nodiscard]] size_t hits() const {
        return hits_;
    }

  private:
    ReferenceIntersector reference_;
    size_t compared_ = 0;
    size_t hits_ = 0;
    size_t edge_cases_ = 0;
};

} // namespace bench
