/* Reading a ray and writing its hit through strtod and snprintf takes many times as long as the
 * pick. A whole number below 2^53 and a power of ten up to 10^22 are exact in double, so one
 * product or quotient of them rounds as strtod would (Clinger, 1990). Numbers out of that range are
 * left to libc. */
#include "support/number.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_EXACT_POWER 22
#define MAX_EXACT_WHOLE 0x1p53
#define MAX_WHOLE_DIGITS 19 /* in 64 bits */

static double times_power_of_ten(double value, int exponent) {
    static const double powers[MAX_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

static bool is_close_enough(number wanted, double candidate) {
    return wanted.tolerance > 0 ? fabs(candidate - wanted.value) <= wanted.tolerance
                                : (float)candidate == (float)wanted.value;
}

static size_t write_by_libc(number written, int digits, char *text) {
    for (digits = digits < DBL_DECIMAL_DIG ? digits : DBL_DECIMAL_DIG;; digits++) {
        const int length = snprintf(text, NUMBER_TEXT_SIZE - 1, "%.*g", digits, written.value);
        const double read = written.tolerance > 0 ? strtod(text, NULL) : (double)strtof(text, NULL);
        if (digits == DBL_DECIMAL_DIG || is_close_enough(written, read)) {
            return (size_t)length;
        }
    }
}

size_t number_write_whole(uint64_t value, char text[NUMBER_TEXT_SIZE]) {
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10) {
        length++;
    }
    for (size_t i = length; i-- > 0; value /= 10) {
        text[i] = (char)('0' + value % 10);
    }
    return length;
}

/* Writes whole * 10^exponent as %g does at that precision. `whole` has `count` digits. */
static size_t write_decimal(uint64_t whole, int count, int exponent, int precision, char *text) {
    const int leading = exponent + count - 1;
    const int shown_exponent = leading < -4 || leading >= precision ? leading : 0;
    int decimals = shown_exponent - exponent;
    for (; decimals < 0; decimals++) {
        whole *= 10;
    }
    for (; decimals > 0 && whole % 10 == 0; decimals--) {
        whole /= 10;
    }
    const int before = leading > shown_exponent ? leading - shown_exponent + 1 : 1;
    char *at = text + before + (decimals > 0) + decimals;
    text[before] = '.';
    for (int i = before + decimals - 1; i >= 0; i--, whole /= 10) {
        text[i + (i >= before)] = (char)('0' + whole % 10);
    }
    if (shown_exponent != 0) {
        *at++ = 'e';
        *at++ = shown_exponent < 0 ? '-' : '+';
        *at++ = (char)('0' + abs(shown_exponent) / 10);
        *at++ = (char)('0' + abs(shown_exponent) % 10);
    }
    return (size_t)(at - text);
}

static int decimal_exponent_or_one_less(double value) {
    return (int)(ilogb(value) * 0.30103 + 400) - 400; /* log10(2), and a floor with no call */
}

static size_t write_positive(number written, char *text) {
    if (!(written.value > 1e-13 && written.value < 1e15)) {
        return write_by_libc(written, FLT_DIG, text);
    }
    int leading = decimal_exponent_or_one_less(written.value);
    leading += times_power_of_ten(written.value, -leading - 1) >= 1;
    /* Any text that is shorter than this and close enough is found here, with trailing zeros. */
    const int fewest = written.tolerance > 0
                           ? leading - 1 - decimal_exponent_or_one_less(written.tolerance)
                           : FLT_DIG;
    for (int digits = fewest > 1 ? fewest : 1;; digits++) {
        const int exponent = leading + 1 - digits;
        const double whole = exponent < -MAX_EXACT_POWER
                                 ? MAX_EXACT_WHOLE
                                 : rint(times_power_of_ten(written.value, -exponent));
        if (whole >= MAX_EXACT_WHOLE) {
            return write_by_libc(written, digits, text);
        }
        if (is_close_enough(written, times_power_of_ten(whole, exponent))) {
            const int precision = written.tolerance > 0 ? DBL_DECIMAL_DIG : digits;
            const bool carried = whole >= times_power_of_ten(1, digits);
            return write_decimal((uint64_t)whole, digits + carried, exponent, precision, text);
        }
    }
}

size_t number_write(number written, char text[NUMBER_TEXT_SIZE]) {
    written.value = written.tolerance > 0 ? written.value : (double)(float)written.value;
    if (fabs(written.value) <= written.tolerance) { /* -0 too */
        text[0] = '0';
        return 1;
    }
    const bool negative = written.value < 0;
    written.value = fabs(written.value);
    text[0] = '-';
    return negative + write_positive(written, text + negative);
}

/* Appends them to *whole, which may wrap around. Returns how many there were. */
static int take_digits(const char **at, const char *end, uint64_t *whole) {
    const char *start = *at;
    for (; *at < end && **at >= '0' && **at <= '9'; ++*at) {
        *whole = 10 * *whole + (uint64_t)(**at - '0');
    }
    return (int)(*at - start);
}

static int take_sign(const char **at, const char *end) {
    const bool negative = *at < end && **at == '-';
    *at += negative || (*at < end && **at == '+');
    return negative ? -1 : 1;
}

static double read_by_libc(const char *text, size_t length) {
    char copy[NUMBER_MAX_LENGTH + 1] = {0};
    for (size_t i = 0; i < length; i++) {
        copy[i] = (char)(text[i] == ',' ? '.' : text[i]);
    }
    return strtod(copy, NULL);
}

bool number_read(const char *text, size_t length, double *value, char *decimal_sign) {
    const char *end = text + (length <= NUMBER_MAX_LENGTH ? length : 0);
    const char *at = text;
    const int sign = take_sign(&at, end);
    uint64_t whole = 0;
    const int before = take_digits(&at, end, &whole);
    *decimal_sign = (char)(at < end && (*at == '.' || *at == ',') ? *at++ : '\0');
    const int after = take_digits(&at, end, &whole);
    int exponent = -after;
    bool is_good = before + after > 0;
    bool fits = before + after <= MAX_WHOLE_DIGITS;
    if (at < end && (*at == 'e' || *at == 'E')) {
        at++;
        const int written_sign = take_sign(&at, end);
        uint64_t written = 0;
        const int count = take_digits(&at, end, &written);
        is_good &= count > 0;
        fits &= count <= 3;
        exponent += fits ? written_sign * (int)written : 0;
    }
    if (!is_good || at != end) {
        return false;
    }
    *value = fits && abs(exponent) <= MAX_EXACT_POWER
                 ? sign * times_power_of_ten((double)whole, exponent)
                 : read_by_libc(text, length);
    return true;
}

double number_float_tolerance(double size) {
    return fmax(fabs(size) * FLT_EPSILON / 2, DBL_MIN);
}
