#include "window_states.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <criterion/criterion.h>

static Display *display;

/* A window may be gone by the time that its event is read. */
static int allow_missing_window(Display *source, XErrorEvent *error) {
    cr_assert(source == display && error->error_code == BadWindow, "X error %d", error->error_code);
    return 0;
}

void window_states_start(void) {
    display = XOpenDisplay(NULL);
    cr_assert_not_null(display);
    XSetErrorHandler(allow_missing_window);
    XSelectInput(display, DefaultRootWindow(display), SubstructureNotifyMask);
    XSync(display, False);
}

static void set_state(Window window, long state) {
    const Atom name = XInternAtom(display, "WM_STATE", False);
    const long state_and_icon[] = {state, None};
    XChangeProperty(display, window, name, name, 32, PropModeReplace,
                    (const unsigned char *)state_and_icon, 2);
}

void window_states_update(void) {
    while (display != NULL && XPending(display) > 0) {
        XEvent event;
        XNextEvent(display, &event);
        if (event.type == MapNotify) {
            set_state(event.xmap.window, NormalState);
        } else if (event.type == UnmapNotify) {
            set_state(event.xunmap.window, WithdrawnState);
        }
    }
}

void window_states_stop(void) {
    if (display != NULL) {
        XCloseDisplay(display);
    }
}
