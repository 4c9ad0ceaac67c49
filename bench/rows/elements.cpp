// Selecting the vertices, edges and triangles of one mesh, on a screen of 1920 by 1080.
#include "harness/require.h"
#include "inputs/element_meshes.h"
#include "inputs/models.h"
#include "inputs/random.h"
#include "inputs/scene_parts.h"
#include "rows/race.h"
#include "rows/rows.h"

#include <algorithm>
#include <cstring>

namespace bench {
namespace {

constexpr float pixel_tolerance = 0.07F; // for floats, and for a brush's outline
constexpr double allowed_picks = 1000;

// An element's numbers as one, which sorts as they do; and its centre.
struct Element {
    uint64_t key;
    fpk_vec3 center;
};

uint64_t key_of(fpk_element element) {
    return uint64_t{element.index} << 32 | element.second;
}

std::vector<Element> elements_of(const Mesh &mesh, fpk_element_kind kind) {
    std::vector<Element> all;
    for (size_t i = 0; i < mesh.indices.size(); ++i) {
        const size_t first = i / 3 * 3;
        const uint32_t a = mesh.indices[i], b = mesh.indices[first + (i + 1) % 3];
        const vec3s ends = glms_vec3_add(to_cglm(mesh.positions[a]), to_cglm(mesh.positions[b]));
        if (kind == FPK_ELEMENT_VERTEX) {
            all.push_back({key_of({a, 0}), mesh.positions[a]});
        } else if (kind == FPK_ELEMENT_EDGE && a != b) {
            all.push_back(
                {key_of({std::min(a, b), std::max(a, b)}), to_fpk(glms_vec3_divs(ends, 2))});
        } else if (kind == FPK_ELEMENT_PRIMITIVE && i == first) {
            const vec3s sum = glms_vec3_add(ends, to_cglm(mesh.positions[mesh.indices[i + 2]]));
            all.push_back(
                {key_of({static_cast<uint32_t>(i / 3), 0}), to_fpk(glms_vec3_divs(sum, 3))});
        }
    }
    std::ranges::sort(all, {}, &Element::key);
    const auto is_same = [](const Element &a, const Element &b) { return a.key == b.key; };
    all.erase(std::unique(all.begin(), all.end(), is_same), all.end());
    return all;
}

// How far a pixel is inside a rectangle or a brush of one point.
float depth_in(const fpk_region &region, fpk_vec2 pixel) {
    if (region.shape == FPK_REGION_BRUSH) {
        return region.radius - std::hypot(pixel.x - region.points->x, pixel.y - region.points->y);
    }
    const fpk_rect rect = region.rect;
    return std::min({pixel.x - rect.x, rect.x + rect.width - pixel.x, pixel.y - rect.y,
                     rect.y + rect.height - pixel.y});
}

fpk_region rect_region(fpk_rect rect) {
    fpk_region region{};
    region.rect = rect;
    return region;
}

// What an editor does by hand. It takes no branch and makes no division.
size_t project_all(const std::vector<fpk_vec3> &positions, const fpk_camera &camera, fpk_rect rect,
                   fpk_element *selected) {
    mat4s view, projection;
    std::memcpy(view.raw, camera.view, sizeof view.raw);
    std::memcpy(projection.raw, camera.projection, sizeof projection.raw);
    const mat4s m = glms_mat4_mul(projection, view);
    const float left = 2 * rect.x / camera.viewport.width - 1;
    const float right = left + 2 * rect.width / camera.viewport.width;
    const float top = 1 - 2 * rect.y / camera.viewport.height;
    const float bottom = top - 2 * rect.height / camera.viewport.height;
    size_t count = 0;
    for (uint32_t i = 0; i < positions.size(); ++i) {
        const fpk_vec3 p = positions[i];
        const float x = m.m00 * p.x + m.m10 * p.y + m.m20 * p.z + m.m30;
        const float y = m.m01 * p.x + m.m11 * p.y + m.m21 * p.z + m.m31;
        const float w = m.m03 * p.x + m.m13 * p.y + m.m23 * p.z + m.m33;
        selected[count] = {i, 0};
        count += static_cast<size_t>(std::min(std::min(x - left * w, right * w - x),
                                              std::min(y - bottom * w, top * w - y)) >= 0);
    }
    return count;
}

class Elements {
  public:
    Elements(const Options &options, World world, const fpk_camera &camera)
        : options_(options), pickers_(options, std::move(world)), mesh_(pickers_.world.meshes[0]),
          camera_(camera), scene_(create_scene()), selected_(mesh_.indices.size() + 1) {
        object_ = add_selectable(scene_.get(), mesh_);
    }

    [[nodiscard]] fpk_region middle() const {
        return rect_region(options_.quick ? central_window(camera_, 400, 200)
                                          : central_window(camera_, 500, 500));
    }

    Result x_ray() {
        const fpk_region region = middle();
        check(region, FPK_ELEMENT_VERTEX, true, elements_of(mesh_, FPK_ELEMENT_VERTEX));
        std::vector<fpk_element> by_loop(mesh_.positions.size() + 1);
        const auto loop = [&] {
            return project_all(mesh_.positions, camera_, region.rect, by_loop.data());
        };
        const auto ours = static_cast<double>(select(region, FPK_ELEMENT_VERTEX, true));
        require(std::abs(static_cast<double>(loop()) - ours) <= 1e-3 * ours,
                "the loop selects another number of vertices");
        return race(region, FPK_ELEMENT_VERTEX, true, {{"projection loop", loop}});
    }

    // The peer's rays are made beforehand, and only for the centres that are in the region.
    Result visible(const fpk_region &region, fpk_element_kind kind) {
        const Rays rays = check(region, kind, false, elements_of(mesh_, kind));
        std::vector<Contender> peers;
        for (const Peer &peer : pickers_.ray_peers()) {
            for (const Cast &cast : peer.picker->casts(Job::AnyHit, rays)) {
                peers.push_back({cast.name, cast.run, 1 / static_cast<double>(cast.stride)});
            }
        }
        return race(region, kind, false, peers);
    }

    // Dabs and plain picks, all over the mesh.
    Result brush(fpk_element_kind kind) {
        const std::vector<fpk_vec2> cursors = cursors_on_mesh(options_.quick ? 64 : 16384);
        std::vector<fpk_region> dabs(options_.quick ? 4 : 64);
        for (size_t i = 0; i < dabs.size(); ++i) {
            dabs[i] = {FPK_REGION_BRUSH, 20, {}, &cursors[i], 1, {}};
        }
        const std::vector<Element> all = elements_of(mesh_, kind);
        for (size_t i = 0; i < 4; ++i) {
            check(dabs[i], kind, false, all);
        }
        const Rays rays = cursor_rays(camera_, cursors);
        const auto picks = [&] {
            for (const fpk_ray &ray : rays) {
                fpk_hit hit;
                require_ok(fpk_scene_pick(scene_.get(), &ray, nullptr, &hit));
            }
        };
        const auto stroke = [&] {
            for (const fpk_region &dab : dabs) {
                select(dab, kind, false);
            }
        };
        Result result = time_interleaved(
            options_, {{"fastpick", stroke, static_cast<double>(dabs.size())},
                       {"1,000 picks", picks, static_cast<double>(rays.size()) / allowed_picks}});
        for (const fpk_region &dab : dabs) {
            const auto once = [&] { select(dab, kind, false); };
            result.worst = std::max(result.worst, std::min(seconds_of(once), seconds_of(once)));
        }
        if (result.ratio() > 0) {
            result.note = "costs " + format_number(allowed_picks / result.ratio()) + " picks";
        }
        return result;
    }

  private:
    size_t select(const fpk_region &region, fpk_element_kind kind, bool x_ray) {
        fpk_query query{};
        query.x_ray = x_ray;
        size_t count = 0;
        require_ok(fpk_scene_select_elements(scene_.get(), object_, &camera_, &region, kind,
                                             FPK_SELECT_VISIBLE, &query, selected_.data(),
                                             selected_.size(), &count));
        return count;
    }

    Result race(const fpk_region &region, fpk_element_kind kind, bool x_ray,
                std::vector<Contender> contenders) {
        contenders.insert(contenders.begin(), {"fastpick", [&] { select(region, kind, x_ray); }});
        Result result = time_interleaved(options_, contenders);
        result.note = std::to_string(select(region, kind, x_ray)) + " selected";
        return result;
    }

    [[nodiscard]] std::vector<fpk_vec2> cursors_on_mesh(size_t count) const {
        Random random(8);
        std::vector<fpk_vec2> cursors;
        while (cursors.size() < count) {
            const fpk_vec2 cursor = {random.between(20, 1900), random.between(20, 1060)};
            if (pickers_.ours.pick(cursor_rays(camera_, {cursor})[0]).found()) {
                cursors.push_back(cursor);
            }
        }
        return cursors;
    }

    // How far a point is behind the first triangle that the peer hits, across that triangle and
    // over the ray's length.
    [[nodiscard]] float gap_behind(const fpk_ray &ray, fpk_vec3 point) const {
        const float distance = glms_vec3_distance(to_cglm(point), to_cglm(ray.origin));
        const Answer hit = pickers_.peer().pick(ray);
        if (!(hit.t < distance)) {
            return 0;
        }
        const Triangle corners = mesh_.triangle(hit.primitive);
        const vec3s first = to_cglm(corners[0]);
        const vec3s normal = glms_vec3_cross(glms_vec3_sub(to_cglm(corners[1]), first),
                                             glms_vec3_sub(to_cglm(corners[2]), first));
        return std::abs(glms_vec3_dot(normal, glms_vec3_sub(to_cglm(point), first))) /
               vec3_length(normal) / distance;
    }

    // Whether the peer's ray to the point, or one within rounding of it, gives that answer.
    [[nodiscard]] bool peer_allows(fpk_vec3 point, fpk_vec2 pixel, bool is_visible) const {
        const auto agrees = [&](const fpk_ray &ray) {
            return is_visible ? gap_behind(ray, point) < 0x1p-16F
                              : gap_behind(ray, point) > 0x1p-18F;
        };
        return agrees(cursor_rays(camera_, {pixel})[0]) ||
               std::ranges::any_of(rays_around(camera_, pixel, 0.01F), agrees);
    }

    // Compares each element's centre with the peer's ray, and returns those rays, cut just short.
    // An edge or a triangle may also be selected by a pixel, so it is only checked if left out.
    Rays check(const fpk_region &region, fpk_element_kind kind, bool x_ray,
               const std::vector<Element> &all) {
        const size_t count = select(region, kind, x_ray);
        std::vector<fpk_vec2> pixels;
        std::vector<fpk_vec3> centers;
        size_t next = 0;
        for (const Element &element : all) {
            const bool is_selected = next < count && key_of(selected_[next]) == element.key;
            next += is_selected ? 1 : 0;
            const fpk_vec2 pixel = pixel_of(camera_, element.center);
            const float depth = depth_in(region, pixel);
            if (depth >= 0) {
                pixels.push_back(pixel);
                centers.push_back(element.center);
            }
            if (is_selected && kind == FPK_ELEMENT_VERTEX) {
                require(depth > -pixel_tolerance &&
                            (x_ray || peer_allows(element.center, pixel, true)),
                        "fastpick selected a vertex that the peer does not see");
            } else if (!is_selected && depth > pixel_tolerance) {
                require(!x_ray && peer_allows(element.center, pixel, false),
                        "fastpick left out an element that the peer sees");
            }
        }
        require(next == count, "the selection is out of order, or not of the mesh");
        Rays rays = cursor_rays(camera_, pixels);
        for (size_t i = 0; i < rays.size(); ++i) {
            rays[i].t_max =
                0.9999F * glms_vec3_distance(to_cglm(centers[i]), to_cglm(rays[i].origin));
        }
        require(count > 0 || region.shape == FPK_REGION_BRUSH, "nothing is selected");
        return rays;
    }

    const Options &options_;
    Pickers pickers_;
    const Mesh &mesh_;
    fpk_camera camera_;
    SceneHandle scene_;
    fpk_object object_ = 0;
    std::vector<fpk_element> selected_;
};

Elements &bunny(Suite &suite) {
    return suite.shared("elements", [&] {
        World world = load_fine_bunny(suite.options.quick);
        const fpk_camera camera = camera_on(world.focus, Viewpoint::Outside, 1920, 1080);
        return std::make_shared<Elements>(suite.options, std::move(world), camera);
    });
}

void add_worst(Suite &suite, const std::string &name, Mesh (*make)(size_t), size_t triangles,
               fpk_element_kind kind) {
    suite.add("worst/elements/" + name, {}, [&suite, make, triangles, kind] {
        const fpk_camera camera = fixed_camera();
        return Elements(suite.options, world_of(make(scaled(suite.options, triangles))), camera)
            .visible(rect_region(camera.viewport), kind);
    });
}

} // namespace

void add_element_rows(Suite &suite) {
    const auto add_kind = [&](const std::string &name, fpk_element_kind kind, Target visible,
                              Target brush) {
        suite.add("elements/" + name + "_visible", against_embree(visible),
                  [&suite, kind] { return bunny(suite).visible(bunny(suite).middle(), kind); });
        suite.add("elements/" + name + "_brush", brush,
                  [&suite, kind] { return bunny(suite).brush(kind); });
    };
    suite.add("elements/vertices_x_ray", {1, 5}, [&suite] { return bunny(suite).x_ray(); });
    add_kind("vertices", FPK_ELEMENT_VERTEX, {5, 20}, {1, 5});
    add_kind("edges", FPK_ELEMENT_EDGE, {}, {});
    add_kind("triangles", FPK_ELEMENT_PRIMITIVE, {}, {});

    add_worst(suite, "nested_balls", nested_balls, 1000000, FPK_ELEMENT_VERTEX);
    add_worst(suite, "tiny_ball", tiny_ball, 1000000, FPK_ELEMENT_VERTEX);
    add_worst(suite, "stacked_fans", stacked_fans, 20000, FPK_ELEMENT_VERTEX);
    add_worst(suite, "edge_on_floor", floor_at_eye_level, 200000, FPK_ELEMENT_VERTEX);
    add_worst(suite, "long_hidden_edges", slivers_behind_wall, 10000, FPK_ELEMENT_EDGE);
    add_worst(suite, "large_triangles", slivers_behind_wall, 100, FPK_ELEMENT_PRIMITIVE);
}

} // namespace bench
