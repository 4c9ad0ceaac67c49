// The slowest updates of deformable meshes: sculpted, worn, holed and scattered.
#include "harness/require.h"
#include "inputs/random.h"
#include "rows/frames.h"
#include "rows/rows.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bench {
namespace {

constexpr double allowed_refits = 3;

// A deformable mesh, and the arrays that it follows.
class DeformingMesh {
  public:
    explicit DeformingMesh(Mesh start) : mesh(std::move(start)), handle_(build(true)) {
    }

    double time_update() {
        return seconds_of(
            [&] { require_ok(fpk_mesh_update(handle_.get(), mesh.positions.data(), 0)); });
    }

    double time_update(const std::vector<uint32_t> &vertices) {
        std::vector<fpk_vec3> moved(vertices.size());
        std::transform(vertices.begin(), vertices.end(), moved.begin(),
                       [&](uint32_t vertex) { return mesh.positions[vertex]; });
        return seconds_of([&] {
            require_ok(fpk_mesh_update_vertices(handle_.get(), vertices.data(), vertices.size(),
                                                moved.data(), 0));
        });
    }

    // Until something moves there is nothing to repair, so an update only refits.
    double time_refit() {
        return median({time_update(), time_update(), time_update(), time_update(), time_update()});
    }

    // Compares answers with a new static mesh's, and returns both times for a ray.
    [[nodiscard]] Result race_fresh_mesh(const Options &options) const {
        const MeshHandle fresh = build(false);
        const Rays rays = rays_through(fresh.get());
        const std::vector<Answer> answers = pick_all(handle_.get(), rays);
        require(answers == pick_all(fresh.get(), rays), "a fresh mesh gives other answers");
        require(std::any_of(answers.begin(), answers.end(), std::mem_fn(&Answer::found)),
                "no ray hits");
        const auto contender = [&](const char *name, const fpk_mesh *target) {
            return Contender{name, [&rays, target] { pick_all(target, rays); },
                             static_cast<double>(rays.size())};
        };
        return time_interleaved(options, {contender("fastpick", handle_.get()),
                                          contender("a fresh mesh", fresh.get())});
    }

    Mesh mesh;

  private:
    [[nodiscard]] MeshHandle build(bool deformable) const {
        fpk_mesh_desc desc{};
        desc.positions = mesh.positions.data();
        desc.vertex_count = mesh.positions.size();
        desc.indices = mesh.indexed ? mesh.indices.data() : nullptr;
        desc.index_count = mesh.indexed ? mesh.indices.size() : 0;
        desc.deformable = deformable;
        return create_mesh(desc);
    }

    static Rays rays_through(const fpk_mesh *target) {
        fpk_stats stats;
        require_ok(fpk_mesh_get_stats(target, &stats));
        Random random(4);
        Rays rays(4096);
        for (fpk_ray &ray : rays) {
            const fpk_vec3 through = random.inside(stats.bounds);
            const fpk_vec3 way = random.direction();
            ray = fpk_ray_make(
                {through.x - 60 * way.x, through.y - 60 * way.y, through.z - 60 * way.z}, way);
        }
        return rays;
    }

    static std::vector<Answer> pick_all(const fpk_mesh *target, const Rays &rays) {
        std::vector<Answer> answers;
        answers.reserve(rays.size());
        for (const fpk_ray &ray : rays) {
            fpk_hit hit;
            require_ok(fpk_mesh_pick(target, &ray, nullptr, &hit));
            answers.push_back(answer_of(hit));
        }
        return answers;
    }

    MeshHandle handle_;
};

double slowest(const std::vector<double> &times) {
    return *std::max_element(times.begin(), times.end());
}

Result against_refits(const std::vector<double> &times, double refit, const Result &rays) {
    return {.ours = slowest(times),
            .theirs = allowed_refits * refit,
            .peer = "3 refits",
            .note = "median " + format_number(median(times) / refit) + " refits, worst " +
                    format_number(slowest(times) / refit) + "; rays take " +
                    format_number(1 / rays.ratio()) + " times a fresh mesh's",
            .worst = slowest(times)};
}

// ---- Sheets.

uint32_t side_for(size_t vertex_count) {
    return std::max(32U, static_cast<uint32_t>(std::sqrt(static_cast<double>(vertex_count))));
}

// Calls `place` with each vertex's two coordinates, from -1 to 1.
template <typename Place> void shape_sheet(Mesh &sheet, uint32_t side, const Place &place) {
    const float step = 2 / static_cast<float>(side - 1);
    sheet.positions.clear();
    for (uint32_t row = 0; row < side; ++row) {
        for (uint32_t column = 0; column < side; ++column) {
            sheet.positions.push_back(
                place(static_cast<float>(column) * step - 1, static_cast<float>(row) * step - 1));
        }
    }
}

Mesh sheet_of(uint32_t side, float hill_height) {
    Mesh sheet;
    shape_sheet(sheet, side, [=](float x, float y) {
        return fpk_vec3{x, y, hill_height * std::sin(9 * x) * std::cos(7 * y)};
    });
    for (uint32_t low = 0; low + side + 1 < side * side; ++low) {
        if ((low + 1) % side != 0) {
            const uint32_t high = low + side;
            sheet.indices.insert(sheet.indices.end(),
                                 {low, high, low + 1, low + 1, high, high + 1});
        }
    }
    return sheet;
}

// Raises a square of 400 vertices by up to a quarter of their spacing, and returns them.
std::vector<uint32_t> dab(Mesh &terrain, uint32_t side, uint32_t corner) {
    constexpr uint32_t width = 20;
    std::vector<uint32_t> vertices;
    for (uint32_t row = 0; row < width; ++row) {
        for (uint32_t column = 0; column < width; ++column) {
            const auto bump = static_cast<float>(row * (width - row) * column * (width - column));
            vertices.push_back(corner + row * side + column);
            terrain.positions[vertices.back()].z += bump / 20000 / static_cast<float>(side);
        }
    }
    return vertices;
}

// Strokes of ten dabs each, from random places.
Result time_sculpting(const Options &options, size_t vertex_count) {
    const uint32_t side = side_for(vertex_count);
    DeformingMesh terrain(sheet_of(side, 0.1F));
    const double whole = terrain.time_refit();
    Random random(1);
    std::vector<double> times;
    while (times.size() < (options.quick ? 20 : 1000)) {
        const uint32_t row = random.below(side - 20);
        const uint32_t corner = row * side + random.below(side - 30);
        for (uint32_t step = 0; step < 10; ++step) {
            times.push_back(terrain.time_update(dab(terrain.mesh, side, corner + step)));
        }
    }
    (void)terrain.race_fresh_mesh(options);
    const double mean =
        std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
    return {.ours = mean,
            .theirs = whole,
            .peer = "a whole update",
            .note = "median " + format_figure(median(times), Unit::Seconds),
            .worst = slowest(times)};
}

Result time_twisting(const Options &options, size_t triangle_count) {
    const uint32_t side = side_for(triangle_count / 2);
    DeformingMesh sheet(sheet_of(side, 0));
    const double refit = sheet.time_refit();
    std::vector<double> times(options.quick ? 4 : 60);
    float turn = 0;
    for (double &seconds : times) {
        turn += 0.3F;
        shape_sheet(sheet.mesh, side, [=](float x, float y) {
            return fpk_vec3{x * std::cos(turn * y), y, x * std::sin(turn * y)};
        });
        seconds = sheet.time_update();
    }
    return against_refits(times, refit, sheet.race_fresh_mesh(options));
}

// Each update opens one hole and closes the last. A copy with none takes turns with it.
Result time_holes(const Options &options, size_t triangle_count) {
    DeformingMesh sheet(sheet_of(side_for(triangle_count / 2), 0.1F));
    DeformingMesh whole(sheet.mesh);
    Random random(2);
    std::vector<double> times;
    std::vector<double> refits;
    size_t hole = 0;
    while (times.size() < (options.quick ? 3 : 21)) {
        sheet.mesh.positions[hole] = whole.mesh.positions[hole];
        hole = random.below(sheet.mesh.positions.size());
        sheet.mesh.positions[hole].z = NAN;
        refits.push_back(whole.time_update());
        times.push_back(sheet.time_update());
    }
    (void)sheet.race_fresh_mesh(options);
    return {.ours = median(times),
            .theirs = median(refits),
            .peer = "a refit",
            .worst = slowest(times)};
}

// ---- Particles.

// Quads that are born small, grow for ten frames, and each drift their own way.
void place_quads(Mesh &quads, size_t count, size_t frame) {
    const auto age = static_cast<float>(frame);
    const float size =
        2.3F / std::cbrt(2 * static_cast<float>(count)) * std::min(1.0F, 0.02F + age / 10);
    const std::vector<uint32_t> corners =
        quads.indexed ? std::vector<uint32_t>{0, 1, 2, 3} : std::vector<uint32_t>{0, 1, 2, 2, 1, 3};
    Random random(3);
    quads.positions.clear();
    for (size_t quad = 0; quad < count; ++quad) {
        const fpk_vec3 start = random.inside({{-10, -10, -10}, {10, 10, 10}});
        const fpk_vec3 speed = random.inside({{-0.1F, -0.1F, -0.1F}, {0.1F, 0.1F, 0.1F}});
        for (const uint32_t corner : corners) {
            quads.positions.push_back({start.x + age * speed.x + (corner % 2 != 0 ? size : -size),
                                       start.y + age * speed.y + (corner >= 2 ? size : -size),
                                       start.z + age * speed.z});
        }
    }
}

struct Scattering {
    Result updates;
    Result rays; // in the frame where they are slowest against a fresh mesh's
};

Mesh quads_of(size_t count, bool indexed, size_t frame) {
    Mesh quads;
    quads.indexed = indexed;
    for (uint32_t first = 0; indexed && first < 4 * count; first += 4) {
        quads.indices.insert(quads.indices.end(),
                             {first, first + 1, first + 2, first + 2, first + 1, first + 3});
    }
    place_quads(quads, count, frame);
    return quads;
}

Scattering scatter(const Options &options, size_t triangle_count, bool indexed) {
    const size_t count = std::max<size_t>(triangle_count / 2, 1000);
    DeformingMesh particles(quads_of(count, indexed, 0));
    const double refit = particles.time_refit();
    const size_t frames = options.quick ? 10 : 24;
    std::vector<double> times;
    Result rays;
    for (size_t frame = 1; frame <= frames; ++frame) {
        place_quads(particles.mesh, count, frame);
        times.push_back(particles.time_update());
        // Several frames in a row meet the BVH at each of its ages.
        if (frame + 4 > frames) {
            const Result now = particles.race_fresh_mesh(options);
            rays = rays.ours == 0 || now.ratio() < rays.ratio() ? now : rays;
        }
    }
    return {against_refits(times, refit, rays), rays};
}

// Each update lists 100 quads, until a quarter of them have jumped to new places.
Scattering respawn(const Options &options, size_t triangle_count) {
    constexpr size_t vertices_per_update = 400;
    const size_t count = std::max<size_t>(triangle_count / 2, 4000);
    DeformingMesh particles(quads_of(count, true, 10));
    const double refit = particles.time_refit();
    std::vector<fpk_vec3> &positions = particles.mesh.positions;
    std::vector<uint32_t> vertices(vertices_per_update);
    std::vector<double> times;
    Random random(5);
    for (uint32_t first = 0; first < count; first += vertices_per_update) {
        std::iota(vertices.begin(), vertices.end(), first);
        for (size_t quad = first; quad < first + vertices_per_update; quad += 4) {
            const fpk_vec3 from = positions[quad];
            const fpk_vec3 to = random.inside({{-10, -10, -10}, {10, 10, 10}});
            for (size_t i = quad; i < quad + 4; ++i) {
                positions[i] = {positions[i].x - from.x + to.x, positions[i].y - from.y + to.y,
                                to.z};
            }
        }
        times.push_back(particles.time_update(vertices));
    }
    const Result rays = particles.race_fresh_mesh(options);
    return {against_refits(times, refit, rays), rays};
}

void add_rows_of_size(Suite &suite, const std::string &suffix, size_t factor) {
    const Options &options = suite.options;
    const size_t million = scaled(options, factor * 1000000);
    const auto add = [&](const std::string &name, Target target,
                         const std::function<Result()> &measure) {
        suite.add("worst/deform/" + name + suffix, target, measure);
    };
    add("sculpt", {100}, [=] { return time_sculpting(options, million); });
    add("twist", {1}, [=] { return time_twisting(options, million); });
    // The two times are meant to be equal, so the floor allows for noise.
    add("nan_vertex", {0.8}, [=] { return time_holes(options, million); });
    add("particle_rays", {0.5}, [=] { return scatter(options, million / 10, false).rays; });
    add("particle_updates", {1}, [=] { return scatter(options, million, false).updates; });
    add("indexed_particle_updates", {1}, [=] { return scatter(options, million, true).updates; });
    add("respawn_rays", {0.5}, [=] { return respawn(options, million).rays; });
    add("respawn_updates", {1}, [=] { return respawn(options, million).updates; });
}

} // namespace

void add_worst_deform_rows(Suite &suite) {
    add_rows_of_size(suite, "", 1);
    if (suite.options.large) {
        add_rows_of_size(suite, "_10x", 10);
    }
}

} // namespace bench
