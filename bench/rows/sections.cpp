// What section planes, their caps and lists of crossings cost.
#include "harness/require.h"
#include "inputs/models.h"
#include "inputs/scenes.h"
#include "rows/race.h"
#include "rows/rows.h"

namespace bench {
namespace {

// A camera's view of a world that a plane through its middle cuts open towards the eye.
class Section {
  public:
    Section(const Options &options, World world)
        : options_(options), world_(std::move(world)), ours_(world_) {
        ours_.build();
        const float side = options.quick ? 32 : 128;
        const fpk_camera camera = camera_on(world_.focus, Viewpoint::Outside, side, side);
        rays_ = camera_rays(camera, camera.viewport, PixelOrder::Rows);
        const fpk_vec3 n = cursor_rays(camera, {{side / 2, side / 2}}).front().direction;
        const fpk_box box = world_.focus;
        plane_ = {n, -0.5F * (n.x * (box.min.x + box.max.x) + n.y * (box.min.y + box.max.y) +
                              n.z * (box.min.z + box.max.z))};
    }

    // A pick in the section view, against one in the whole world. It must be the first crossing.
    [[nodiscard]] Result pick(bool capped) const {
        fpk_query query{};
        query.clip_planes = &plane_;
        query.clip_plane_count = 1;
        query.cap_sections = capped;
        const Cast ours = picks("fastpick", query);
        require_identical(options_, ours, crossing("first crossing", query, false));
        return race(ours, picks("plain pick", {}));
    }

    // Every crossing, against picking again from just past each hit. The last ones must agree.
    [[nodiscard]] Result crossings() const {
        const Cast theirs = cast_each("repeated picks", rays_, [this](fpk_ray ray) {
            Answer last;
            for (Answer next = ours_.pick(ray); next.found(); next = ours_.pick(ray)) {
                last = Answer{next.t};
                ray.t_min = std::nextafter(next.t, INFINITY);
            }
            return last;
        });
        const Cast ours = crossing("fastpick", {}, true);
        require_identical(options_, ours, theirs);
        return race(ours, theirs);
    }

  private:
    [[nodiscard]] Cast picks(const char *name, const fpk_query &query) const {
        return cast_each(name, rays_, [this, query](const fpk_ray &ray) {
            fpk_hit hit;
            require_ok(fpk_scene_pick(ours_.scene(), &ray, &query, &hit));
            return answer_of(hit);
        });
    }

    [[nodiscard]] Cast crossing(const char *name, const fpk_query &query, bool last) const {
        auto hits = std::make_shared<std::vector<fpk_hit>>(last ? 1024 : 1);
        return cast_each(name, rays_, [this, query, hits, last](const fpk_ray &ray) {
            size_t count = 0;
            require_ok(fpk_scene_pick_crossings(ours_.scene(), &ray, &query, hits->data(),
                                                hits->size(), &count));
            if (count == 0) {
                return Answer{};
            }
            return last ? Answer{hits->at(count - 1).t} : answer_of(hits->front());
        });
    }

    [[nodiscard]] Result race(const Cast &ours, const Cast &theirs) const {
        return time_interleaved(options_, {contender_of(ours, rays_), contender_of(theirs, rays_)});
    }

    const Options &options_;
    World world_;
    Fastpick ours_;
    Rays rays_;
    fpk_plane plane_{};
};

} // namespace

void add_section_rows(Suite &suite) {
    const Options &options = suite.options;
    const std::pair<std::string, std::function<World()>> worlds[] = {
        {"house", load_house},
        {"bunny_1m", [&options] { return as_instance(load_fine_bunny(options.quick)); }},
        {"100k", [&options] { return tumbled_field(scaled(options, 100000)); }}};
    for (const auto &[name, make] : worlds) {
        const std::string prefix = "section/" + name;
        const auto section = [&suite, prefix, make = make]() -> const Section & {
            return suite.shared(prefix,
                                [&] { return std::make_shared<Section>(suite.options, make()); });
        };
        suite.add(prefix + "/open", {}, [section] { return section().pick(false); });
        suite.add(prefix + "/capped", {}, [section] { return section().pick(true); });
        suite.add(prefix + "/crossings", {}, [section] { return section().crossings(); });
    }
}

} // namespace bench
