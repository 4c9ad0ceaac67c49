/* Aims the mouse at the built-in scene, seen from the front, and checks what comes of it. */
#ifndef FASTPICK_TESTS_VIEWER_POINTER_H
#define FASTPICK_TESTS_VIEWER_POINTER_H

#include "card.h"

/* With one object, the card's centre is (0, 1, 0). With four it is (-1.7, 1, -1.7), and a ball of
 * radius 1 stands 3.4 in front of it. The window is 480 by 320. */
struct card start_in_front(const char *objects);

/* A frame reaches the screen a little after the viewer reports it. */
struct card wait_for_card(double least_unit);
void wait_for_color(struct spot spot, const uint8_t rgb[3]);
void wait_for_hue(struct spot spot, enum hue hue);

void move_to(struct spot spot);
/* Returns the rest of the viewer's line for the click. */
const char *click(struct spot spot);
void begin_drag(int button, struct spot from, struct spot to);
void drag(int button, struct spot from, struct spot to);

/* Checks the three numbers that follow `after` in the line. */
void expect_point(const char *line, const char *after, double x, double y, double z,
                  double tolerance);
/* Waits for a line that starts so, and checks the number that follows. */
void expect_number(const char *start, double wanted, double tolerance);
void expect_name(const char *line, const char *name);

#endif
