/* The command's own conversions of numbers, against libc's. */
#include "support/number.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_float(float value) {
    char wanted[NUMBER_TEXT_SIZE] = "0";
    for (int digits = FLT_DIG; strtof(wanted, NULL) != value; digits++) {
        snprintf(wanted, sizeof wanted, "%.*g", digits, (double)value);
    }
    char text[NUMBER_TEXT_SIZE];
    text[number_write((number){value, 0}, text)] = '\0';
    if (strcmp(text, wanted) != 0) {
        cr_assert_fail("%s is written as %s", wanted, text);
    }
}

Test(numbers, floats_are_written_as_by_printf) {
    for (uint32_t bits = 0; bits < 0x7F800000; bits += 100003) {
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        check_float(bits % 2 ? -value : value);
    }
    for (int exponent = -20; exponent <= 20; exponent++) {
        const float power = (float)pow(10, exponent);
        check_float(power);
        check_float(nextafterf(power, 0));
        check_float(nextafterf(power, INFINITY));
    }
}

Test(numbers, far_coordinates_have_the_digits_that_their_tolerance_needs) {
    static const struct {
        number value;
        const char *text;
    } cases[] = {{{5400000.12000003, 1e-7}, "5400000.12"},
                 {{5400000.12000003, 4e-9}, "5400000.12000003"},
                 {{-999999.99999999, 1e-7}, "-1000000"},
                 {{100000000000.00002, 1e-7}, "100000000000.00002"},
                 {{-3e-8, 1e-7}, "0"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[NUMBER_TEXT_SIZE];
        text[number_write(cases[i].value, text)] = '\0';
        cr_expect_str_eq(text, cases[i].text);
    }
}

Test(numbers, text_is_read_as_by_strtod) {
    for (int i = 0; i < 20000; i++) {
        char text[NUMBER_MAX_LENGTH];
        const int digits = 1 + i % 23;
        snprintf(text, sizeof text, "%.*g", digits, sin(i) * pow(10, i % 61 - 30));
        double value = 0;
        char sign = 0;
        const double wanted = strtod(text, NULL);
        if (!number_read(text, strlen(text), &value, &sign) ||
            fabs(value - wanted) > (digits > DBL_DIG ? DBL_EPSILON * fabs(wanted) : 0)) {
            cr_assert_fail("%s is read as %.17g", text, value);
        }
    }
    static const char *const bad[] = {"", "-", ".", "e5", "1e", "1e+", "--1", "1-", "1.2.3", "1 2"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        cr_expect_not(number_read(bad[i], strlen(bad[i]), &(double){0}, &(char){0}), "%s", bad[i]);
    }
}
