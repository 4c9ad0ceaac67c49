#include "report.h"

#include "spreadsheet.h"
#include "support/text.h"
#include "terminal.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define KEY_COLUMNS 18

report report_begin(bool json) {
    progress_erase();
    return (report){.form = json ? FORM_JSON : FORM_LINES};
}

report report_begin_table(bool json) {
    static char buffer[65536]; /* as much as a pipe takes at once */
    progress_erase();
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    return (report){.form = json ? FORM_JSON : FORM_CSV_HEADER};
}

/* A call to stdio takes a lock, so a record is gathered first. */
static void write_pending(report *out) {
    fwrite(out->pending, 1, out->length, stdout);
    out->length = 0;
}

static char *room_for(report *out, size_t size) {
    if (out->length + size > sizeof out->pending) {
        write_pending(out);
    }
    return out->pending + out->length;
}

static void put_char(report *out, char value) {
    *room_for(out, 1) = value;
    out->length++;
}

/* For keys and punctuation, which are short. */
static inline void put(report *out, const char *text) {
    const size_t length = strlen(text);
    memcpy(room_for(out, length), text, length);
    out->length += length;
}

static void put_number(report *out, number value) {
    if (out->form == FORM_JSON && !isfinite((float)value.value)) {
        put(out, "null");
    } else {
        char *text = room_for(out, NUMBER_TEXT_SIZE);
        out->length += number_write(value, text);
    }
}

void report_end(report *out) {
    put(out, out->form == FORM_JSON ? "}\n" : "\n");
    write_pending(out);
    out->form = out->form == FORM_CSV_HEADER ? FORM_CSV : out->form;
    out->field_count = 0;
}

static void put_label(report *out, const char *key) {
    for (const char *at = key; *at; at++) {
        put_char(out, (char)(*at == '_' ? ' ' : *at));
    }
    for (size_t column = strlen(key); column < KEY_COLUMNS; column++) {
        put_char(out, ' ');
    }
}

/* Returns whether the value is to follow. */
static bool begin_field(report *out, const char *key) {
    const bool is_csv = out->form == FORM_CSV || out->form == FORM_CSV_HEADER;
    if (out->absent && !is_csv) {
        return false;
    }
    if (out->field_count++ > 0) {
        put_char(out, out->form == FORM_LINES ? '\n' : ',');
    }
    switch (out->form) {
    case FORM_LINES:
        put_label(out, key);
        break;
    case FORM_JSON:
        put_char(out, out->field_count == 1 ? '{' : ' ');
        put_char(out, '"');
        put(out, key);
        put(out, "\": ");
        break;
    case FORM_CSV_HEADER:
        put(out, key);
        return false;
    case FORM_CSV:
        break;
    }
    return !out->absent;
}

/* The bytes of the first character, if it stands for itself in every form; else 0. */
static size_t plain_length(const char *text) {
    if ((unsigned char)*text < 0x80) {
        return *text >= ' ' && *text <= '~' && *text != '"' && *text != '\\' && *text != ';';
    }
    const char *rest = text;
    return text_take_character(&rest) == 0xFFFD ? 0 : (size_t)(rest - text);
}

static void put_spelled(report *out, const char *text, text_speller spell) {
    while (*text) {
        size_t length = 0;
        for (size_t more = 1; more > 0 && length < sizeof out->pending / 2; length += more) {
            more = plain_length(text + length);
        }
        memcpy(room_for(out, length), text, length);
        out->length += length;
        text += length;
        if (length == 0) {
            const text_spelling next = spell(&text);
            put(out, next.text);
        }
    }
}

void report_text(report *out, const char *key, const char *value) {
    if (!begin_field(out, key)) {
        return;
    }
    if (out->form == FORM_LINES) {
        put_spelled(out, *value ? value : "(none)", text_spell_for_terminal);
        return;
    }
    const bool is_csv = out->form == FORM_CSV;
    put(out, is_csv && spreadsheet_would_convert(value) ? "\"'" : "\"");
    put_spelled(out, value, is_csv ? spreadsheet_spell : text_spell_for_json);
    put_char(out, '"');
}

void report_bool(report *out, const char *key, bool value) {
    static const char *const words[2][2] = {{"false", "true"}, {"no", "yes"}};
    if (begin_field(out, key)) {
        put(out, words[out->form == FORM_LINES][value]);
    }
}

void report_count(report *out, const char *key, uint64_t value) {
    if (begin_field(out, key)) {
        char *text = room_for(out, NUMBER_TEXT_SIZE);
        out->length += number_write_whole(value, text);
    }
}

void report_float(report *out, const char *key, float value) {
    if (begin_field(out, key)) {
        put_number(out, (number){value, 0});
    }
}

void report_vector(report *out, const char *key, fpk_vec3 value) {
    report_position(out, key, (position){{value.x, 0}, {value.y, 0}, {value.z, 0}});
}

static void put_column(report *out, const char *key, const char *suffix, number value) {
    if (begin_field(out, key)) {
        put_number(out, value);
    } else if (out->form == FORM_CSV_HEADER) {
        put(out, suffix);
    }
}

void report_position(report *out, const char *key, position value) {
    if (out->form == FORM_CSV || out->form == FORM_CSV_HEADER) {
        put_column(out, key, "_x", value.x);
        put_column(out, key, "_y", value.y);
        put_column(out, key, "_z", value.z);
    } else if (begin_field(out, key)) {
        put(out, out->form == FORM_JSON ? "[" : "");
        put_number(out, value.x);
        put(out, ", ");
        put_number(out, value.y);
        put(out, ", ");
        put_number(out, value.z);
        put(out, out->form == FORM_JSON ? "]" : "");
    }
}

void report_measure(report *out, const char *key, double value) {
    if (begin_field(out, key)) {
        char text[NUMBER_TEXT_SIZE];
        snprintf(text, sizeof text, "%.3f", value);
        put(out, text);
    }
}

void report_null(report *out, const char *key) {
    const bool was_absent = out->absent;
    out->absent |= out->form != FORM_JSON;
    if (begin_field(out, key)) {
        put(out, "null");
    }
    out->absent = was_absent;
}
