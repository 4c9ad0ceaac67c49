#include "inputs/rays.h"

#include "harness/require.h"
#include "inputs/random.h"

#include "support/view.h"

#include <cmath>

namespace bench {
namespace {

// Packs bits 0, 2 and 4: one coordinate of a Morton code.
size_t even_bits(size_t code) {
    return (code & 1) | (code >> 1 & 2) | (code >> 2 & 4);
}

} // namespace

Rays random_rays(fpk_box box, Viewpoint viewpoint, size_t count) {
    const float diagonal = aabb_diagonal(box);
    Random random(3);
    Rays rays(count);
    for (fpk_ray &ray : rays) {
        const fpk_vec3 inner = random.inside(box);
        const fpk_vec3 direction = random.direction();
        if (viewpoint == Viewpoint::Among) {
            ray = fpk_ray_make(inner, direction);
        } else {
            const vec3s outer =
                glms_vec3_add(aabb_center(box), glms_vec3_scale(to_cglm(direction), diagonal));
            ray = fpk_ray_make(to_fpk(outer),
                               to_fpk(vec3_normalize(glms_vec3_sub(to_cglm(inner), outer))));
        }
    }
    return rays;
}

fpk_camera camera_on(fpk_box box, Viewpoint viewpoint, float width, float height) {
    view pose{};
    pose.target = aabb_center(box);
    pose.up = {{0, 1, 0}};
    pose.fov_y = 45 * RADIANS_PER_DEGREE;
    const vec3s toward_eye = view_orbit_direction(0.5F, 0.4F);
    view_frame(&pose, box, toward_eye, width / height);
    const float diagonal = aabb_diagonal(box);
    if (viewpoint == Viewpoint::Among) {
        pose.eye = glms_vec3_add(pose.target, glms_vec3_scale(toward_eye, 0.4F * diagonal));
    } else {
        // With all of the AABB in view, most rays would meet nothing.
        pose.eye =
            glms_vec3_add(pose.target, glms_vec3_scale(glms_vec3_sub(pose.eye, pose.target), 0.6F));
    }
    // These near and far planes clip nothing, not even the ground outside the AABB.
    pose.near_plane = 1e-3F * diagonal;
    pose.far_plane = 1e3F * diagonal;
    return view_camera(&pose, width, height, FPK_DEPTH_ONE_TO_ZERO);
}

fpk_rect central_window(const fpk_camera &camera, float width, float height) {
    return {std::floor((camera.viewport.width - width) / 2),
            std::floor((camera.viewport.height - height) / 2), width, height};
}

Rays camera_rays(const fpk_camera &camera, fpk_rect window, PixelOrder order) {
    const auto width = static_cast<size_t>(window.width);
    const auto height = static_cast<size_t>(window.height);
    std::vector<fpk_vec2> cursors;
    for (size_t i = 0; cursors.size() < width * height; ++i) {
        size_t x = i % width, y = i / width;
        if (order == PixelOrder::Tiles) {
            const size_t tile = i / 64, tiles_across = width / 8;
            x = tile % tiles_across * 8 + even_bits(i);
            y = tile / tiles_across * 8 + even_bits(i >> 1);
        }
        if (y < height) {
            cursors.push_back(
                {window.x + static_cast<float>(x) + 0.5F, window.y + static_cast<float>(y) + 0.5F});
        }
    }
    return cursor_rays(camera, cursors);
}

Rays cursor_rays(const fpk_camera &camera, const std::vector<fpk_vec2> &cursors) {
    Rays rays(cursors.size());
    require_ok(fpk_camera_rays(&camera, cursors.data(), cursors.size(), rays.data()));
    return rays;
}

Rays rays_around(const fpk_camera &camera, fpk_vec2 center, float pixels) {
    std::vector<fpk_vec2> cursors = {center};
    for (int degrees = 0; degrees < 360; degrees += 15) {
        const float angle = static_cast<float>(degrees) * RADIANS_PER_DEGREE;
        cursors.push_back(
            {center.x + pixels * std::cos(angle), center.y + pixels * std::sin(angle)});
    }
    return cursor_rays(camera, cursors);
}

fpk_vec2 pixel_of(const fpk_camera &camera, fpk_vec3 point) {
    fpk_vec2 place{};
    bool in_front = false;
    require_ok(fpk_camera_project(&camera, point, &place, &in_front));
    return in_front ? place : fpk_vec2{INFINITY, INFINITY};
}

float pixels_between(const fpk_camera &camera, fpk_vec2 cursor, fpk_vec3 point) {
    const fpk_vec2 place = pixel_of(camera, point);
    return std::hypot(place.x - cursor.x, place.y - cursor.y);
}

} // namespace bench
