/* Numbers to and from text, fast enough for tables. They are written with no more digits than they
 * need. */
#ifndef FASTPICK_TOOLS_NUMBER_H
#define FASTPICK_TOOLS_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NUMBER_TEXT_SIZE 32
#define NUMBER_MAX_LENGTH 127 /* of one that is read */

typedef struct number {
    double value;
    double tolerance; /* how far off its text may be; with 0, it must read back as the same float */
} number;

typedef struct position {
    number x, y, z;
} position;

/* Returns the length, and adds no zero. A float is written as by %g, with 6 to 9 digits. */
size_t number_write(number written, char text[NUMBER_TEXT_SIZE]);
size_t number_write_whole(uint64_t value, char text[NUMBER_TEXT_SIZE]);

/* False unless all of the text is a decimal number, with a point, a comma or neither, which
 * *decimal_sign tells. Past 15 digits, the last bit of the double may be off. */
bool number_read(const char *text, size_t length, double *value, char *decimal_sign);

/* The tolerance of a number that was rounded to a float of that size. */
double number_float_tolerance(double size);

#endif
