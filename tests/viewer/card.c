#include "card.h"

#include <math.h>

const uint8_t *pixel_at(const image *picture, struct spot spot) {
    cr_assert((uint32_t)spot.x < picture->width && (uint32_t)spot.y < picture->height);
    return picture->pixels + 4 * ((size_t)spot.y * picture->width + (size_t)spot.x);
}

static enum hue hue_of(const uint8_t *pixel) {
    enum { LEAD = 45 };
    const int red = pixel[0];
    const int green = pixel[1];
    const int blue = pixel[2];
    if (red > blue + LEAD && green > blue + LEAD && red > green - LEAD) {
        return HUE_YELLOW;
    }
    if (red > green + LEAD && red > blue + LEAD) {
        return HUE_RED;
    }
    if (green > red + LEAD && green > blue + LEAD) {
        return HUE_GREEN;
    }
    return blue > red + LEAD && blue > green + LEAD ? HUE_BLUE : HUE_NONE;
}

enum hue hue_at(const image *picture, struct spot spot) {
    return hue_of(pixel_at(picture, spot));
}

struct card find_card(const image *picture) {
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    const uint8_t *pixel = picture->pixels;
    for (uint32_t y = 0; y < picture->height; y++) {
        for (uint32_t x = 0; x < picture->width; x++, pixel += 4) {
            if (hue_of(pixel) == HUE_RED) {
                left = fmin(left, x);
                top = fmin(top, y);
            } else if (hue_of(pixel) == HUE_YELLOW) {
                right = fmax(right, x + 1);
                bottom = fmax(bottom, y + 1);
            }
        }
    }
    if (right <= left || fabs((right - left) - (bottom - top)) > 3) {
        return (struct card){0};
    }
    return (struct card){(left + right) / 2, (top + bottom) / 2, (right - left) / 2};
}

struct spot card_spot(struct card card, double right, double up) {
    return (struct spot){(int)floor(card.x + right * card.unit),
                         (int)floor(card.y - up * card.unit)};
}
