#include "report.h"

#include "support/text.h"
#include "terminal.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEY_COLUMNS 18

report report_begin(bool json) {
    progress_erase();
    return (report){.json = json};
}

void report_end(const report *out) {
    puts(out->json ? "}" : "");
}

static void print_key(report *out, const char *key) {
    const bool first = out->field_count++ == 0;
    if (out->json) {
        printf("%s\"%s\": ", first ? "{" : ", ", key);
        return;
    }
    fputs(first ? "" : "\n", stdout);
    for (const char *at = key; *at; at++) {
        putchar(*at == '_' ? ' ' : *at);
    }
    printf("%*s", KEY_COLUMNS - (int)strlen(key), "");
}

static void print_number(const report *out, number value) {
    char text[NUMBER_TEXT_SIZE + 1] = {0};
    number_write(value, text);
    fputs(out->json && !isfinite(value.value) ? "null" : text, stdout);
}

void report_text(report *out, const char *key, const char *value) {
    print_key(out, key);
    if (out->json) {
        text_print_json(stdout, value);
    } else {
        text_print(stdout, *value ? value : "(none)");
    }
}

void report_bool(report *out, const char *key, bool value) {
    static const char *const words[2][2] = {{"no", "yes"}, {"false", "true"}};
    print_key(out, key);
    fputs(words[out->json][value], stdout);
}

void report_count(report *out, const char *key, uint64_t value) {
    print_key(out, key);
    printf("%" PRIu64, value);
}

void report_float(report *out, const char *key, float value) {
    print_key(out, key);
    print_number(out, (number){value, 0});
}

void report_vector(report *out, const char *key, fpk_vec3 value) {
    report_position(out, key, (position){{value.x, 0}, {value.y, 0}, {value.z, 0}});
}

void report_position(report *out, const char *key, position value) {
    print_key(out, key);
    fputs(out->json ? "[" : "", stdout);
    print_number(out, value.x);
    fputs(", ", stdout);
    print_number(out, value.y);
    fputs(", ", stdout);
    print_number(out, value.z);
    fputs(out->json ? "]" : "", stdout);
}

void report_measure(report *out, const char *key, double value) {
    print_key(out, key);
    printf("%.3f", value);
}

void report_null(report *out, const char *key) {
    if (out->json) {
        print_key(out, key);
        fputs("null", stdout);
    }
}
