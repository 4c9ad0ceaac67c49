// What the rows of region queries share: a scene and camera to select in, and the picks that check
// and race a selection.
#pragma once

#include "harness/suite.h"
#include "inputs/region_scenes.h"
#include "rows/pickers.h"

#include <optional>

namespace bench {

using Objects = std::vector<fpk_object>;

// With no points it is a rectangle, and with no `shape` an even-odd lasso.
struct Region {
    fpk_rect rect{};
    Lasso lasso{};
    std::optional<fpk_region_shape> shape{};
    float radius = 0;
};

class Selector {
  public:
    Selector(const fpk_scene *scene, const fpk_camera &camera, size_t capacity,
             const fpk_query &query = {})
        : scene_(scene), camera_(camera), query_(query), objects_(capacity) {
    }

    size_t run(const Region &region, fpk_select_mode mode);
    Objects selected(const Region &region, fpk_select_mode mode);

    // The objects of those hits at a rectangle's pixel centres that pass a test. The rectangle's
    // height is a multiple of 8.
    [[nodiscard]] Objects picked(fpk_rect rect, const std::function<bool(const fpk_hit &)> &passes);
    [[nodiscard]] Objects picked(fpk_rect rect);

    // One strip of rows in four stands for the rest, and the hits are not even merged into a list.
    [[nodiscard]] Contender pixel_picks(fpk_rect rect);

    [[nodiscard]] const fpk_camera &camera() const {
        return camera_;
    }

  private:
    void pick(const std::vector<fpk_vec2> &strip);

    const fpk_scene *scene_;
    fpk_camera camera_;
    fpk_query query_;
    Objects objects_;
    Rays rays_;
    std::vector<fpk_hit> hits_;
};

struct Field {
    explicit Field(size_t count);
    [[nodiscard]] Selector selector(float width, float height, const fpk_query &query = {}) const;

    World world;
    Fastpick ours;
};

// It has `factor` times 100,000 instances.
const Field &shared_field(Suite &suite, size_t factor);

bool includes(const Objects &whole, const Objects &part);
bool share_an_object(const Objects &first, const Objects &second);

// TOUCHING and ENCLOSED, one after the other.
Work both_modes(Selector &selector, const Region &region);

// The peer is the cost that the query may have: some times that of a friendlier one.
Result time_against_multiple(const Options &options, const Work &ours, int times,
                             const std::string &name, const Work &friendly);

Result visible_against_picks(const Options &options, Selector selector, fpk_rect rect);

} // namespace bench
