#include "contenders/marquee.h"

#include "contenders/vector.h"

#include <algorithm>

namespace bench {
namespace {

using Vec = Vector<float>;

struct Plane {
    Vec normal;
    float offset;

    [[nodiscard]] float evaluate(Vec point) const {
        return normal.dot(point) + offset;
    }

    // The same plane, in the space that a matrix maps from.
    [[nodiscard]] Plane before(const float *m) const {
        const auto column = [&](int i) {
            return normal.dot({m[i], m[i + 1], m[i + 2]}) + offset * m[i + 3];
        };
        return {{column(0), column(4), column(8)}, column(12)};
    }
};

using Frustum = std::array<Plane, 6>; // facing inwards

// Gribb and Hartmann 2001.
Frustum frustum_of(const fpk_camera &camera, fpk_rect rect) {
    const float left = 2 * rect.x / camera.viewport.width - 1;
    const float right = left + 2 * rect.width / camera.viewport.width;
    const float top = 1 - 2 * rect.y / camera.viewport.height;
    const float bottom = top - 2 * rect.height / camera.viewport.height;
    Frustum frustum = {{{{1, 0, 0}, -left},
                        {{-1, 0, 0}, right},
                        {{0, 1, 0}, -bottom},
                        {{0, -1, 0}, top},
                        {{0, 0, 1}, 0},
                        {{0, 0, -1}, 1}}};
    for (Plane &plane : frustum) {
        plane = plane.before(camera.projection).before(camera.view);
    }
    return frustum;
}

enum class Side { Outside, Border, Inside };

Side classify(const Frustum &frustum, const fpk_box &box) {
    const Vec center = (Vec(box.min) + Vec(box.max)) * 0.5F, half = Vec(box.max) - center;
    Side side = Side::Inside;
    for (const Plane &plane : frustum) {
        const Vec n = plane.normal;
        const float projected_radius = half.dot({std::abs(n.x), std::abs(n.y), std::abs(n.z)});
        const float distance = plane.evaluate(center);
        if (distance < -projected_radius) {
            return Side::Outside;
        }
        side = distance < projected_radius ? Side::Border : side;
    }
    return side;
}

// Sutherland and Hodgman 1974.
bool survives_clipping(const Frustum &frustum, const Triangle &triangle) {
    std::vector<Vec> polygon(triangle.begin(), triangle.end()), kept;
    for (const Plane &plane : frustum) {
        kept.clear();
        for (size_t i = 0; i < polygon.size(); ++i) {
            const Vec a = polygon[i], b = polygon[(i + 1) % polygon.size()];
            const float from = plane.evaluate(a), to = plane.evaluate(b);
            if (from >= 0) {
                kept.push_back(a);
            }
            if ((from >= 0) != (to >= 0)) {
                kept.push_back(a + (b - a) * (from / (from - to)));
            }
        }
        polygon.swap(kept);
    }
    return !polygon.empty();
}

// A vertex inside settles it. Otherwise only triangles that no one plane rejects are clipped.
bool touches(const Frustum &frustum, const Mesh &mesh, std::vector<unsigned> &outcodes) {
    outcodes.resize(mesh.positions.size());
    unsigned shared = ~0U;
    for (size_t i = 0; i < outcodes.size(); ++i) {
        unsigned code = 0;
        for (const Plane &plane : frustum) {
            code = code << 1 | (plane.evaluate(Vec(mesh.positions[i])) < 0 ? 1U : 0U);
        }
        if (code == 0) {
            return true;
        }
        outcodes[i] = code;
        shared &= code;
    }
    for (size_t i = 0; shared == 0 && i < mesh.triangle_count(); ++i) {
        const uint32_t *corner = &mesh.indices[3 * i];
        if ((outcodes[corner[0]] & outcodes[corner[1]] & outcodes[corner[2]]) == 0 &&
            survives_clipping(frustum, mesh.triangle(i))) {
            return true;
        }
    }
    return false;
}

} // namespace

std::array<fpk_plane, 6> frustum_planes(const fpk_camera &camera, fpk_rect rect) {
    std::array<fpk_plane, 6> planes{};
    std::ranges::transform(frustum_of(camera, rect), planes.begin(), [](const Plane &plane) {
        return fpk_plane{{plane.normal.x, plane.normal.y, plane.normal.z}, plane.offset};
    });
    return planes;
}

MarqueeLoop::MarqueeLoop(const World &world) : world_(world), boxes_(object_bounds(world)) {
}

void MarqueeLoop::touching(const fpk_camera &camera, fpk_rect rect, Selection &selection) const {
    const Frustum frustum = frustum_of(camera, rect);
    std::vector<unsigned> outcodes;
    const auto geometry_touches = [&](size_t i) {
        Frustum local = frustum;
        for (Plane &plane : local) {
            plane = plane.before(world_.transforms[i].raw[0]);
        }
        return touches(local, world_.meshes[world_.mesh_of[i]], outcodes);
    };
    selection.clear();
    for (uint32_t i = 0; i < boxes_.size(); ++i) {
        const Side side = classify(frustum, boxes_[i]);
        if (side == Side::Inside || (side == Side::Border && geometry_touches(i))) {
            selection.push_back(i);
        }
    }
}

} // namespace bench
