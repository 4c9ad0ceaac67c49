// What a query's filters cost, among 100,000 instances of which 1 in 100 is on a layer of its own.
#include "harness/require.h"
#include "inputs/scenes.h"
#include "rows/race.h"
#include "rows/rows.h"

namespace bench {
namespace {

bool is_rare(uint64_t object) {
    return object % 100 == 0;
}

class Filters {
  public:
    explicit Filters(const Options &options)
        : options_(options), world_(tumbled_field(scaled(options, 100000))), layered_(world_),
          rays_(random_rays(world_.focus, Viewpoint::Among, scaled(options, 16384))) {
        layered_.build();
        for (const fpk_object object : layered_.objects()) {
            fpk_object_desc desc;
            require_ok(fpk_scene_get_object(layered_.scene(), object, &desc));
            desc.layer = is_rare(desc.user_data) ? 1 : 0;
            require_ok(fpk_scene_set_object(layered_.scene(), object, &desc));
        }
        require_ok(fpk_scene_commit(layered_.scene()));
    }

    // A query that asks for nothing, in the scene with layers, against neither.
    [[nodiscard]] Result unused() const {
        Fastpick plain(world_);
        plain.build();
        Cast theirs = plain.casts(Job::Single, rays_).front();
        theirs.name = "plain pick";
        return time_against({}, theirs);
    }

    // Pruning subtrees, against turning the same objects down one hit at a time.
    [[nodiscard]] Result ignored_layer() const {
        fpk_query by_layer{};
        by_layer.ignore_layers = 1;
        fpk_query by_callback{};
        by_callback.accept = [](void *, const fpk_hit *hit, size_t) {
            return is_rare(hit->user_data);
        };
        return time_against(by_layer, cast("accept callback", by_callback));
    }

  private:
    [[nodiscard]] Cast cast(const char *name, const fpk_query &query) const {
        return cast_each(name, rays_, [this, query](const fpk_ray &ray) {
            fpk_hit hit;
            require_ok(fpk_scene_pick(layered_.scene(), &ray, &query, &hit));
            return answer_of(hit);
        });
    }

    [[nodiscard]] Result time_against(const fpk_query &query, const Cast &theirs) const {
        const Cast ours = cast("fastpick", query);
        require_identical(options_, ours, theirs);
        return time_interleaved(options_, {contender_of(ours, rays_), contender_of(theirs, rays_)});
    }

    const Options &options_;
    World world_;
    Fastpick layered_;
    Rays rays_;
};

} // namespace

void add_filter_rows(Suite &suite) {
    const Options &options = suite.options;
    suite.add("filters/100k/unused", {}, [&options] { return Filters(options).unused(); });
    suite.add("filters/100k/ignored_layer", {},
              [&options] { return Filters(options).ignored_layer(); });
}

} // namespace bench
