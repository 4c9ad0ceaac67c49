#include "driver.h"

#include "window_states.h"

#include "support/clock.h"
#include "support/file.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60, MOST_WORDS = 128 };

struct process {
    pid_t id; /* 0 once it has ended */
    int output;
};

static char folder[4096];
static struct process viewer, helper;
static char window[32];

void driver_set_up(void) {
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/fastpick-XXXXXX", temporary ? temporary : "/tmp");
    cr_assert(mkdtemp(folder) != NULL && chdir(folder) == 0);
    if (viewer_is_wine()) {
        window_states_start();
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void stop(const struct process *process) {
    if (process->id != 0) {
        kill(process->id, SIGKILL);
        waitpid(process->id, NULL, 0);
    }
}

void driver_tear_down(void) {
    stop(&viewer);
    stop(&helper);
    window_states_stop();
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static const char *viewer_path(void) {
    const char *path = getenv("FASTPICK_VIEWER");
    return path != NULL ? path : OWN_VIEWER;
}

bool viewer_is_wine(void) {
    return file_has_extension(viewer_path(), ".exe");
}

void skip_under_wine(void) {
    if (viewer_is_wine()) {
        cr_skip_test("the OpenGL viewer runs the same code");
    }
}

/* Under Wine, a start just after the last test's viewer was killed may end with no answer. */
void need_assimp(void) {
    cr_assert_null(file_replace("probe.obj", "# no geometry\n", 14));
    struct outcome outcome = viewer_run(WORDS("probe.obj"));
    if (viewer_is_wine() && strstr(outcome.output, "probe.obj") == NULL) {
        outcome = viewer_run(WORDS("probe.obj"));
    }
    cr_assert_not_null(strstr(outcome.output, "probe.obj"), "no answer: %s", outcome.output);
    if (strstr(outcome.output, "no Assimp") != NULL) {
        cr_skip_test("this viewer has no Assimp");
    }
}

static struct process spawn(const char *const *words) {
    int ends[2];
    cr_assert_eq(pipe2(ends, O_CLOEXEC), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    pid_t id = 0;
    const int error = posix_spawnp(&id, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    cr_assert_eq(error, 0, "cannot run %s: %s", words[0], strerror(error));
    return (struct process){id, ends[0]};
}

static void spawn_viewer(const char *path, const char *const *arguments, const char *last) {
    const char *words[MOST_WORDS] = {"wine", path};
    size_t count = 2;
    while (*arguments != NULL) {
        words[count++] = *arguments++;
    }
    words[count] = last;
    viewer = spawn(viewer_is_wine() ? words : words + 1);
}

static bool has_ended(const struct process *process) {
    siginfo_t info = {0};
    waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid != 0;
}

/* The end is the process's, not the pipe's: Wine's services inherit the pipe and outlive it. */
static bool read_byte(const struct process *process, const char *awaited, double deadline,
                      char *byte) {
    for (;;) {
        cr_assert(clock_seconds() < deadline, "waited too long for: %s", awaited);
        window_states_update();
        const bool ended = has_ended(process);
        if (poll(&(struct pollfd){process->output, POLLIN, 0}, 1, ended ? 0 : 20) == 0) {
            if (ended) {
                return false;
            }
        } else if (read(process->output, byte, 1) != 1) {
            return false;
        } else if (*byte != '\r') {
            return true;
        }
    }
}

/* Wine's own processes write to the same pipe, and now and then one of them reports the end of its
 * connection. That line, which may be unfinished, is not the viewer's. */
static void drop_wine_client_error(char *output) {
    char *start = viewer_is_wine() ? strstr(output, "\nwine client error:") : NULL;
    if (start != NULL) {
        const char *end = strchr(start + 1, '\n');
        const char *rest = end != NULL ? end + 1 : "";
        memmove(start + 1, rest, strlen(rest) + 1);
    }
}

static struct outcome finish(struct process *process) {
    const double deadline = clock_seconds() + (double)PATIENCE_SECONDS;
    struct outcome outcome = {0};
    size_t length = 0;
    char byte = 0;
    while (read_byte(process, "the end", deadline, &byte)) {
        if (length + 1 < sizeof outcome.output) {
            outcome.output[length++] = byte;
        }
    }
    drop_wine_client_error(outcome.output);
    int status = 0;
    waitpid(process->id, &status, 0);
    close(process->output);
    process->id = 0;
    cr_assert(WIFEXITED(status), "it crashed: %s", outcome.output);
    outcome.status = WEXITSTATUS(status);
    return outcome;
}

struct outcome viewer_run(const char *const *arguments) {
    spawn_viewer(viewer_path(), arguments, NULL);
    return finish(&viewer);
}

image viewer_screenshot(const char *path, const char *const *arguments) {
    const struct outcome outcome = viewer_run(arguments);
    cr_assert_eq(outcome.status, 0, "%s", outcome.output);
    image picture;
    cr_assert_null(image_read(path, &picture));
    return picture;
}

struct outcome sibling_run(const char *name, const char *const *arguments) {
    char path[4096];
    const int folder_length = (int)(file_name(viewer_path()) - viewer_path());
    snprintf(path, sizeof path, "%.*s%s", folder_length, viewer_path(), name);
    spawn_viewer(path, arguments, NULL);
    return finish(&viewer);
}

const char *viewer_expect(const char *start) {
    static char line[1024];
    const double deadline = clock_seconds() + (double)PATIENCE_SECONDS;
    do {
        size_t length = 0;
        char byte = 0;
        while (byte != '\n' && length + 1 < sizeof line) {
            cr_assert(read_byte(&viewer, start, deadline, &byte), "no \"%s\" after: %s", start,
                      line);
            line[length++] = byte;
        }
        line[length - 1] = '\0';
    } while (strncmp(line, start, strlen(start)) != 0);
    return line + strlen(start);
}

static struct outcome run_helper(const char *const *words) {
    helper = spawn(words);
    const struct outcome outcome = finish(&helper);
    cr_assert_eq(outcome.status, 0, "%s %s: %s", words[0], words[1], outcome.output);
    return outcome;
}

void xdotool(const char *format, ...) {
    char command[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    const char *words[MOST_WORDS] = {"xdotool"};
    size_t count = 1;
    for (char *word = strtok(command, " "); word != NULL; word = strtok(NULL, " ")) {
        words[count++] = strcmp(word, "$W") == 0 ? window : word;
    }
    run_helper(words);
}

void viewer_start(const char *const *arguments) {
    xdotool("mousemove 1279 799 mouseup 1 mouseup 2 mouseup 3 keyup shift"); /* out of the way */
    spawn_viewer(viewer_path(), arguments, "--log");
    viewer_expect("frame ");
    const struct outcome found =
        run_helper(WORDS("xdotool", "search", "--sync", "--onlyvisible", "--name", "fastpick"));
    snprintf(window, sizeof window, "%lu", strtoul(found.output, NULL, 10));
    xdotool("windowfocus --sync $W");
}

void viewer_quit(void) {
    xdotool("key q");
    const struct outcome outcome = finish(&viewer);
    cr_assert_eq(outcome.status, 0, "%s", outcome.output);
}

void take_focus_away(void) {
    Display *display = XOpenDisplay(NULL);
    cr_assert_not_null(display);
    XSetInputFocus(display, None, RevertToNone, CurrentTime);
    XCloseDisplay(display);
}

image window_picture(void) {
    Display *display = XOpenDisplay(NULL);
    cr_assert_not_null(display);
    const Window id = strtoul(window, NULL, 10);
    XWindowAttributes frame;
    XGetWindowAttributes(display, id, &frame);
    image picture;
    cr_assert_null(image_create((uint32_t)frame.width, (uint32_t)frame.height, &picture));
    XImage *shown = XGetImage(display, id, 0, 0, picture.width, picture.height, AllPlanes, ZPixmap);
    for (int i = 0; i < frame.width * frame.height; i++) {
        const unsigned long color = XGetPixel(shown, i % frame.width, i / frame.width);
        for (int channel = 0; channel < 3; channel++) {
            picture.pixels[4 * i + channel] = (uint8_t)(color >> (16 - 8 * channel));
        }
    }
    XDestroyImage(shown);
    XCloseDisplay(display);
    return picture;
}

void read_numbers(const char *text, const char *after, double *numbers, size_t count) {
    const char *rest = strstr(text, after);
    cr_assert_not_null(rest, "no \"%s\" in: %s", after, text);
    rest += strlen(after);
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(rest, &end);
        cr_assert_neq(end, rest, "too few numbers in: %s", text);
        rest = end;
    }
}
