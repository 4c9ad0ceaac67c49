#include "session.h"

#include "viewer.h"

#include <string.h>

static struct options running;
static HANDLE thread;

struct options small_scene(void) {
    return (struct options){.objects = 4,
                            .size = {320, 240},
                            .up = {{0, 1, 0}},
                            .yaw = 0,
                            .pitch = 10,
                            .clicks = true,
                            .click = {72, 130},
                            .no_hud = true};
}

static DWORD WINAPI run_viewer(void *unused) {
    (void)unused;
    return (DWORD)viewer_main(&running);
}

void session_start(struct options options) {
    running = options;
    record.frames = 0;
    thread = CreateThread(NULL, 0, run_viewer, NULL, 0, NULL);
    AWAIT(record.frames > 0);
}

void session_quit(void) {
    PostMessageW(record.window, WM_CLOSE, 0, 0);
    DWORD status = 0;
    EXPECT(WaitForSingleObject(thread, 60000) == WAIT_OBJECT_0);
    EXPECT(GetExitCodeThread(thread, &status) && status == 0);
    CloseHandle(thread);
}

void press(WPARAM key) {
    PostMessageW(record.window, WM_KEYDOWN, key, 0);
}

/* The viewer takes sent messages only between frames. */
void settle(void) {
    SendMessageW(record.window, WM_NULL, 0, 0);
}

image redraw(void) {
    settle();
    const int before = record.frames;
    InvalidateRect(record.window, NULL, FALSE);
    AWAIT(record.frames > before);
    return last_frame();
}

/* The backdrop and the HUD are mostly grey and blue. The card, a cap and the selection are not. */
static bool shows_the_scene(const image *picture) {
    size_t reddish = 0;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        reddish += picture->pixels[4 * i] > picture->pixels[4 * i + 2] + 40;
    }
    return reddish > 500;
}

void expect_same_picture(const image *expected, image shown, const char *what) {
    EXPECT(shows_the_scene(expected));
    if (shown.width != expected->width || shown.height != expected->height ||
        memcmp(shown.pixels, expected->pixels, (size_t)shown.width * shown.height * 4) != 0) {
        image_write_png("expected.png", expected);
        image_write_png("shown.png", &shown);
        fail("the picture differs %s", what);
    }
    image_free(&shown);
}
