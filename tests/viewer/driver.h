/* Runs the viewer as a user does: a process, a window, the mouse and the keys.
 *
 * FASTPICK_VIEWER names the program; one that ends in .exe runs under Wine. */
#ifndef FASTPICK_TESTS_VIEWER_DRIVER_H
#define FASTPICK_TESTS_VIEWER_DRIVER_H

#include "support/image.h"

#include <criterion/criterion.h>
#include <stdbool.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A test works in a folder of its own, and leaves no viewer running. */
void driver_set_up(void);
void driver_tear_down(void);
#define VIEWER_SUITE(name) TestSuite(name, .init = driver_set_up, .fini = driver_tear_down)

bool viewer_is_wine(void);
/* For a test of code that both back ends share, since a window under Wine takes seconds. */
void skip_under_wine(void);
/* Skips the test if this viewer has no Assimp. */
void need_assimp(void);

struct outcome {
    int status;
    char output[8192]; /* stdout and stderr, with no carriage returns */
};

/* Runs it to its end. */
struct outcome viewer_run(const char *const *arguments);
/* Likewise another program in the viewer's folder. */
struct outcome sibling_run(const char *name, const char *const *arguments);
/* Runs the viewer, which must end well, and reads the picture that it was told to write. */
image viewer_screenshot(const char *path, const char *const *arguments);

/* Starts it with --log, and waits for its window. */
void viewer_start(const char *const *arguments);
/* Waits for a line that starts so, and returns the rest of it, until the next call. */
const char *viewer_expect(const char *start);
/* Presses Q, and checks that it ends well. */
void viewer_quit(void);

/* Words for xdotool, apart by spaces. $W is the window. */
__attribute__((format(printf, 1, 2))) void xdotool(const char *format, ...);

/* As when the user turns to another program. */
void take_focus_away(void);

/* What the X server shows of the window. */
image window_picture(void);

/* The numbers that follow `after` in `text`, which must be there. */
void read_numbers(const char *text, const char *after, double *numbers, size_t count);

#endif
