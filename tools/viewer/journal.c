#include "journal.h"

#include "support/text.h"

#include <stdarg.h>

void journal(const struct app *app, const char *format, ...) {
    if (app->options.log) {
        va_list arguments;
        va_start(arguments, format);
        vprintf(format, arguments);
        va_end(arguments);
        putchar('\n');
        fflush(stdout);
    }
}

void journal_section(const struct app *app) {
    if (app->scene.is_cut) {
        journal(
            app, "section %c %s", section_axis_name(&app->section),
            app_file_coordinate(app, section_handle(&app->section), app->section.axis_index).text);
    } else {
        journal(app, "section off");
    }
}

void journal_hit(const struct app *app, const char *event, const fpk_hit *hit) {
    if (!hit->found) {
        journal(app, "%s nothing", event);
    } else if (app->options.log) {
        const vec3s at = to_cglm(hit->position);
        printf("%s ", event);
        text_print_json(stdout, app->scene.objects[hit->user_data].name);
        journal(app, " %s %u at %s %s %s", hit->on_cap ? "cap" : "primitive",
                (unsigned)hit->primitive, app_file_coordinate(app, at, 0).text,
                app_file_coordinate(app, at, 1).text, app_file_coordinate(app, at, 2).text);
    }
}
