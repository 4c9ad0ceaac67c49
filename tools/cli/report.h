/* A command's result on standard output. One record is a line a field, or a JSON object. A table
 * is CSV, or a JSON object a line. A key is in snake_case; on a line, it has spaces for its
 * underscores. */
#ifndef FASTPICK_CLI_REPORT_H
#define FASTPICK_CLI_REPORT_H

#include "support/number.h"

#include <fastpick/types.h>

typedef enum report_form { FORM_LINES, FORM_JSON, FORM_CSV_HEADER, FORM_CSV } report_form;

typedef struct report {
    report_form form;
    bool absent; /* while it is set, fields are left out, or in CSV left empty */
    size_t field_count;
    size_t length;
    char pending[1024];
} report;

report report_begin(bool json);
/* In CSV the first record gives the header and none of its values, so write any record while the
 * form is FORM_CSV_HEADER. Nothing may have been printed before. */
report report_begin_table(bool json);
/* Ends a record. In a table, another may follow. */
void report_end(report *out);

void report_text(report *out, const char *key, const char *value);
void report_bool(report *out, const char *key, bool value);
void report_count(report *out, const char *key, uint64_t value);
/* With the fewest digits that read back as the same float. */
void report_float(report *out, const char *key, float value);
/* In CSV these two are three columns: key_x, key_y and key_z. */
void report_vector(report *out, const char *key, fpk_vec3 value);
void report_position(report *out, const char *key, position value);
/* A measurement, to three places. */
void report_measure(report *out, const char *key, double value);
/* A null in JSON, and otherwise an absent field. */
void report_null(report *out, const char *key);

#endif
