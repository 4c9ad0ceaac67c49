/* A command's result on standard output: a line a field, or one JSON object. A key is in
 * snake_case; on a line, it has spaces for its underscores. */
#ifndef FASTPICK_CLI_REPORT_H
#define FASTPICK_CLI_REPORT_H

#include "number.h"

#include <fastpick/types.h>

typedef struct report {
    bool json;
    size_t field_count;
} report;

report report_begin(bool json);
void report_end(const report *out);

void report_text(report *out, const char *key, const char *value);
void report_bool(report *out, const char *key, bool value);
void report_count(report *out, const char *key, uint64_t value);
/* With the fewest digits that read back as the same float. */
void report_float(report *out, const char *key, float value);
void report_vector(report *out, const char *key, fpk_vec3 value);
void report_position(report *out, const char *key, position value);
/* A measurement, to three places. */
void report_measure(report *out, const char *key, double value);
/* A null in JSON; the text form omits the field. */
void report_null(report *out, const char *key);

#endif
