/* Finding the fewest digits by snprintf and strtod takes several times as long as a pick. A whole
 * number below 2^53 and a power of ten up to 10^22 are exact in double, so one product or quotient
 * of them rounds as strtod would (Clinger, 1990). Numbers out of that range are left to libc. */
#include "number.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_EXACT_POWER 22
#define MAX_EXACT_WHOLE 0x1p53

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
    for (;; digits++) {
        const int length = snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, written.value);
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

/* Writes whole * 10^exponent as %g does at that precision. */
static size_t write_decimal(uint64_t whole, int exponent, int precision, char *text) {
    for (; whole % 10 == 0; whole /= 10) {
        exponent++;
    }
    char digits[NUMBER_TEXT_SIZE];
    const int count = (int)number_write_whole(whole, digits);
    const int leading = exponent + count - 1;
    const int shown_exponent = leading < -4 || leading >= precision ? leading : 0;
    const int first_place = leading - shown_exponent;
    char *at = text;
    for (int i = first_place < 0 ? first_place : 0; i <= first_place || i < count; i++) {
        if (i == first_place + 1) {
            *at++ = '.';
        }
        *at++ = (char)(i >= 0 && i < count ? digits[i] : '0');
    }
    if (shown_exponent != 0) {
        *at++ = 'e';
        *at++ = shown_exponent < 0 ? '-' : '+';
        *at++ = (char)('0' + abs(shown_exponent) / 10);
        *at++ = (char)('0' + abs(shown_exponent) % 10);
    }
    return (size_t)(at - text);
}

static size_t write_positive(number written, char *text) {
    if (!(written.value > 1e-13 && written.value < 1e15)) {
        return write_by_libc(written, FLT_DIG, text);
    }
    int leading = (int)floor(ilogb(written.value) * 0.30103); /* log10(2); it may be 1 too low */
    leading += times_power_of_ten(written.value, -leading - 1) >= 1;
    for (int digits = written.tolerance > 0 ? 1 : FLT_DIG;; digits++) {
        const int exponent = leading + 1 - digits;
        const double whole = exponent < -MAX_EXACT_POWER
                                 ? MAX_EXACT_WHOLE
                                 : rint(times_power_of_ten(written.value, -exponent));
        if (whole >= MAX_EXACT_WHOLE) {
            return write_by_libc(written, digits, text);
        }
        if (is_close_enough(written, times_power_of_ten(whole, exponent))) {
            const int precision = written.tolerance > 0 ? DBL_DECIMAL_DIG : digits;
            return write_decimal((uint64_t)whole, exponent, precision, text);
        }
    }
}

size_t number_write(number written, char text[NUMBER_TEXT_SIZE]) {
    written.value = written.tolerance > 0 ? written.value : (double)(float)written.value;
    if (fabs(written.value) <= written.tolerance) { /* -0 too */
        text[0] = '0';
        return 1;
    }
    char unsigned_text[NUMBER_TEXT_SIZE];
    const bool negative = written.value < 0;
    written.value = fabs(written.value);
    const size_t length = write_positive(written, unsigned_text);
    text[0] = '-';
    memcpy(text + negative, unsigned_text, length);
    return negative + length;
}

double number_float_tolerance(double size) {
    return fmax(fabs(size) * FLT_EPSILON / 2, DBL_MIN);
}
