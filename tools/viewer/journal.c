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
        journal(app, "section %c %.*g", section_axis_name(&app->section), app_file_digits(app),
                app_section_coordinate(app));
    } else {
        journal(app, "section off");
    }
}

void journal_hit(const struct app *app, const char *event, const fpk_hit *hit) {
    if (!hit->found) {
        journal(app, "%s nothing", event);
    } else if (app->options.log) {
        const fpk_vec3d at = app_file_position(app, to_cglm(hit->position));
        const int digits = app_file_digits(app);
        printf("%s ", event);
        text_print_json(stdout, app->scene.objects[hit->user_data].name);
        journal(app, " %s %u at %.*g %.*g %.*g", hit->on_cap ? "cap" : "primitive",
                (unsigned)hit->primitive, digits, at.x, digits, at.y, digits, at.z);
    }
}
