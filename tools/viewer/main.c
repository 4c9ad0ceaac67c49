/* fastpick-viewer: shows a scene, and what fastpick finds under the cursor. */
#include "demo.h"
#include "import.h"
#include "input.h"
#include "journal.h"
#include "self_check.h"

#include "support/clock.h"
#include "support/file.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_OBJECTS = 36 };

/* Returns NULL, or why it could not. */
static const char *save_picture(struct app *app, struct painter *painter, const char *path) {
    image picture;
    const char *problem = image_create(app->orbit.screen.width, app->orbit.screen.height, &picture);
    if (problem != NULL) {
        return problem;
    }
    paint_frame(painter, app);
    gpu_read(painter->gpu, &picture);
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++) {
        picture.pixels[4 * i + 3] = 255;
    }
    problem = image_write_png(path, &picture);
    image_free(&picture);
    return problem;
}

static void save_numbered_picture(struct app *app, struct painter *painter) {
    char path[32];
    size_t size = 0;
    unsigned number = 0;
    do {
        snprintf(path, sizeof path, "fastpick-%u.png", ++number);
    } while (file_size(path, &size) == NULL);
    const char *problem = save_picture(app, painter, path);
    if (problem == NULL) {
        snprintf(app->notice, sizeof app->notice, "Saved %s", path);
        journal(app, "saved %s", path);
    } else {
        snprintf(app->notice, sizeof app->notice, "Cannot save %s: %s", path, problem);
    }
}

/* The event loop, which blocks while nothing is animated. */
static void run_window(struct app *app, struct painter *painter, struct window *window) {
    double last_frame = clock_seconds();
    while (!app->quit) {
        app_resize(app, window_screen(window));
        const double now = clock_seconds();
        app_animate(app, fmin(now - last_frame, 0.1));
        last_frame = now;
        app_update(app);
        if (app->screenshot_wanted) {
            app->screenshot_wanted = false;
            save_numbered_picture(app, painter);
        }
        paint_frame(painter, app);
        gpu_present(painter->gpu);
        journal(app, "frame %ux%u draws %u uploaded %zu", (unsigned)app->orbit.screen.width,
                (unsigned)app->orbit.screen.height, (unsigned)painter->stats.draws,
                painter->stats.uploaded);

        struct event event;
        bool wait = !app->moving;
        while (!app->screenshot_wanted && window_next_event(window, wait, &event)) {
            app_resize(app, window_screen(window));
            input_handle(app, &event);
            wait = false;
        }
    }
}

static void click_at(struct app *app, const uint32_t pixel[2]) {
    struct event event = {EVENT_PRESS, .cursor = {(float)pixel[0] + 0.5F, (float)pixel[1] + 0.5F}};
    input_handle(app, &event);
    event.kind = EVENT_RELEASE;
    input_handle(app, &event);
    app_update(app);
}

static void press_keys(struct app *app, const char *letters) {
    for (; *letters != '\0'; letters++) {
        const bool shift = *letters < 'a';
        input_handle(app, &(struct event){EVENT_KEY,
                                          .key = (char)(shift ? *letters - 'A' + 'a' : *letters),
                                          .shift = shift});
    }
    app_update(app);
}

/* Returns the exit status. */
static int run_once(struct app *app, struct painter *painter) {
    const char *path = app->options.screenshot_path;
    const char *problem = path != NULL ? save_picture(app, painter, path) : NULL;
    if (problem != NULL) {
        warn("%s: %s", path, problem);
    }
    const bool agreed = !app->options.self_check || self_check(app, painter);
    return problem == NULL && agreed ? EXIT_SUCCESS : EXIT_FAILURE;
}

static struct window *open_window(const struct options *options, bool visible) {
    char title[400];
    snprintf(title, sizeof title, "%s - fastpick (%s)",
             options->model_path != NULL ? file_name(options->model_path) : "Built-in scene",
             gpu_name);
    return window_open(title, options->size[0], options->size[1], visible);
}

int main(int count, char **arguments) {
    arguments = utf8_arguments(&count, arguments);
    struct app app = {.options = options_parse(count, arguments)};
    const struct options *options = &app.options;
    const bool interactive = options->screenshot_path == NULL && !options->self_check;
    model loaded = {0};
    if (options->model_path != NULL) {
        import_read(options->model_path, &loaded);
    }

    fpk_pool *pool = NULL;
    succeeded(fpk_pool_create(0, NULL, &pool), "start threads");
    struct window *window = open_window(options, interactive);
    struct gpu *gpu = gpu_create(window);
    struct painter painter;
    painter_init(&painter, gpu, options->font_path);
    viewer_scene_init(&app.scene, gpu, fpk_pool_jobs(pool));
    if (options->model_path != NULL) {
        import_to_scene(&app.scene, &loaded);
    } else {
        demo_build(&app.scene, options->objects > 0 ? (uint32_t)options->objects : DEFAULT_OBJECTS);
    }
    const struct screen picture = {options->size[0], options->size[1], 1};
    app_start(&app, interactive ? window_screen(window) : picture);
    if (options->clicks) {
        click_at(&app, options->click);
    }
    if (options->keys != NULL) {
        press_keys(&app, options->keys);
    }

    int status = EXIT_SUCCESS;
    if (interactive) {
        run_window(&app, &painter, window);
    } else {
        status = run_once(&app, &painter);
    }
    app_free(&app);
    painter_free(&painter);
    gpu_destroy(gpu);
    window_close(window);
    fpk_pool_destroy(pool);
    return status;
}
