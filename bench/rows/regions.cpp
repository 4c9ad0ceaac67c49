// Marquee selection among 100,000 instances, on a screen of 1920 by 1080.
#include "contenders/marquee.h"
#include "harness/require.h"
#include "inputs/scenes.h"
#include "rows/race.h"
#include "rows/rows.h"

#include <algorithm>

namespace bench {
namespace {

fpk_rect grown(fpk_rect rect, float margin) {
    return {rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin};
}

bool includes(const Selection &whole, const Selection &part) {
    return std::includes(whole.begin(), whole.end(), part.begin(), part.end());
}

class Regions {
  public:
    explicit Regions(const Options &options)
        : options_(options), pickers_(options, tumbled_field(scaled(options, 100000))),
          camera_(camera_on(pickers_.world.focus, Viewpoint::Among, 1920, 1080)),
          handles_(pickers_.world.size()) {
    }

    Result touching() {
        const fpk_rect rect = central_window(camera_, 960, 540);
        const MarqueeLoop loop(pickers_.world);
        // The loop works in float, so it is trusted to a quarter of a pixel.
        Selection surely, perhaps;
        loop.touching(camera_, grown(rect, -0.25F), surely);
        loop.touching(camera_, grown(rect, 0.25F), perhaps);
        const Selection ours = selected(rect, FPK_SELECT_TOUCHING);
        require(!surely.empty(), "the loop selects nothing, so the comparison proves nothing");
        require(includes(ours, surely), "fastpick left out an object that the loop selects");
        require(includes(perhaps, ours), "fastpick selected an object that the loop does not");
        return time_against(rect, FPK_SELECT_TOUCHING,
                            {{"bounds loop", [&] { loop.touching(camera_, rect, surely); }}});
    }

    // The peer's rays are made beforehand, and its hits are not even merged into a list.
    Result visible() {
        const fpk_rect rect =
            options_.quick ? central_window(camera_, 80, 60) : central_window(camera_, 400, 300);
        const Rays rays = camera_rays(camera_, rect, PixelOrder::Tiles);
        const Race race =
            ray_race(options_, pickers_, pickers_.ray_peers(), Job::CoherentBatch, rays);
        Selection picked;
        for (const fpk_ray &ray : rays) {
            if (const Answer answer = pickers_.ours.pick(ray); answer.found()) {
                picked.push_back(answer.object);
            }
        }
        std::sort(picked.begin(), picked.end());
        picked.erase(std::unique(picked.begin(), picked.end()), picked.end());
        require(selected(rect, FPK_SELECT_VISIBLE) == picked,
                "the selection is not what picking every pixel gives");
        std::vector<Contender> peers(race.contenders.begin() + 1, race.contenders.end());
        for (Contender &peer : peers) {
            peer.items /= static_cast<double>(rays.size());
        }
        return time_against(rect, FPK_SELECT_VISIBLE, peers);
    }

  private:
    size_t select(fpk_rect rect, fpk_select_mode mode) {
        size_t count = 0;
        require_ok(fpk_scene_select_rect(pickers_.ours.scene(), &camera_, rect, mode, nullptr,
                                         handles_.data(), handles_.size(), &count));
        return count;
    }

    Selection selected(fpk_rect rect, fpk_select_mode mode) {
        Selection selection(select(rect, mode));
        for (size_t i = 0; i < selection.size(); ++i) {
            fpk_object_desc desc;
            require_ok(fpk_scene_get_object(pickers_.ours.scene(), handles_.at(i), &desc));
            selection[i] = static_cast<uint32_t>(desc.user_data);
        }
        std::sort(selection.begin(), selection.end());
        return selection;
    }

    Result time_against(fpk_rect rect, fpk_select_mode mode, std::vector<Contender> contenders) {
        contenders.insert(contenders.begin(), {"fastpick", [&] { select(rect, mode); }});
        Result result = time_interleaved(options_, contenders);
        result.note = std::to_string(select(rect, mode)) + " objects selected";
        return result;
    }

    const Options &options_;
    Pickers pickers_;
    fpk_camera camera_;
    std::vector<fpk_object> handles_;
};

} // namespace

void add_region_rows(Suite &suite) {
    const auto regions = [&suite]() -> Regions & {
        return suite.shared("regions", [&] { return std::make_shared<Regions>(suite.options); });
    };
    suite.add("select/100k/touching", {10}, [=] { return regions().touching(); });
    suite.add("select/100k/visible", against_embree({1}), [=] { return regions().visible(); });
}

} // namespace bench
