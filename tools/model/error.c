#include "model/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

/* Assimp's messages come with line breaks and indents. */
static void collapse_spaces(char *text) {
    char *end = text;
    for (const char *at = text; *at; at++) {
        if (!isspace((unsigned char)*at)) {
            *end++ = *at;
        } else if (at[1] && !isspace((unsigned char)at[1])) {
            *end++ = ' ';
        }
    }
    *end = '\0';
}

bool model_fail(model_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    collapse_spaces(error->message);
    return false;
}

void model_warn_of_loss(model_error *warning, const char *format, ...) {
    if (!warning->message[0]) {
        char reason[sizeof warning->message];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reason, sizeof reason, format, arguments);
        va_end(arguments);
        model_fail(warning, "some geometry may be missing: %s", reason);
    }
}
