/* A window: an axis-aligned rectangle on the screen, in pixels. */
#ifndef FPK_MATH_WINDOW_H
#define FPK_MATH_WINDOW_H

#include "math/vec2d.h"

/* The edges belong to the window. */
typedef struct fpki_window {
    vec2d min, max;
} fpki_window;

FPKI_INLINE fpki_window fpki_infinite_window(void) {
    return (fpki_window){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
}

FPKI_INLINE fpki_window fpki_empty_window(void) {
    return (fpki_window){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

FPKI_INLINE fpki_window fpki_window_extend(fpki_window window, vec2d p) {
    return (fpki_window){{fpki_min(window.min.x, p.x), fpki_min(window.min.y, p.y)},
                         {fpki_max(window.max.x, p.x), fpki_max(window.max.y, p.y)}};
}

/* The rectangle's size may be negative. */
FPKI_INLINE fpki_window fpki_window_from_rect(fpk_rect rect) {
    const vec2d a = {rect.x, rect.y};
    const vec2d b = {a.x + rect.width, a.y + rect.height};
    return (fpki_window){{fpki_min(a.x, b.x), fpki_min(a.y, b.y)},
                         {fpki_max(a.x, b.x), fpki_max(a.y, b.y)}};
}

FPKI_INLINE fpki_window fpki_window_intersect(fpki_window a, fpki_window b) {
    return (fpki_window){{fpki_max(a.min.x, b.min.x), fpki_max(a.min.y, b.min.y)},
                         {fpki_min(a.max.x, b.max.x), fpki_min(a.max.y, b.max.y)}};
}

/* Moves each side out by a distance. */
FPKI_INLINE fpki_window fpki_window_grow(fpki_window window, double distance) {
    return (fpki_window){{window.min.x - distance, window.min.y - distance},
                         {window.max.x + distance, window.max.y + distance}};
}

/* Returns the bounds of the pixel centres in a window. With none, a min is above its max. */
FPKI_INLINE fpki_window fpki_window_pixel_centers(fpki_window window) {
    return (fpki_window){{ceil(window.min.x - 0.5) + 0.5, ceil(window.min.y - 0.5) + 0.5},
                         {floor(window.max.x - 0.5) + 0.5, floor(window.max.y - 0.5) + 0.5}};
}

FPKI_INLINE bool fpki_window_contains(const fpki_window *window, vec2d p) {
    return p.x >= window->min.x && p.x <= window->max.x && p.y >= window->min.y &&
           p.y <= window->max.y;
}

FPKI_INLINE bool fpki_window_has_area(const fpki_window *window) {
    return window->min.x < window->max.x && window->min.y < window->max.y;
}

/* Corners 0 to 3 go round the window, starting at `min`. */
FPKI_INLINE vec2d fpki_window_corner(const fpki_window *window, uint32_t corner) {
    return (vec2d){corner == 1 || corner == 2 ? window->max.x : window->min.x,
                   corner >= 2 ? window->max.y : window->min.y};
}

#endif
