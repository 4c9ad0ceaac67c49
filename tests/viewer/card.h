/* Finds the four-coloured card in a picture, so that tests aim by what is drawn and know nothing
 * of the camera. */
#ifndef FASTPICK_TESTS_VIEWER_CARD_H
#define FASTPICK_TESTS_VIEWER_CARD_H

#include "driver.h"

enum hue { HUE_NONE, HUE_RED, HUE_GREEN, HUE_BLUE, HUE_YELLOW };

struct spot {
    int x, y;
};

/* Seen from the front. It is two units a side. */
struct card {
    double x, y; /* its centre, in pixels */
    double unit; /* pixels; 0 if there is no card */
};

const uint8_t *pixel_at(const image *picture, struct spot spot);
enum hue hue_at(const image *picture, struct spot spot);

/* From its red top left and its yellow bottom right. */
struct card find_card(const image *picture);
/* The pixel that is so many units right of its centre, and above it. */
struct spot card_spot(struct card card, double right, double up);

#endif
