/* Numbers as text, with no more digits than they need. */
#ifndef FASTPICK_CLI_NUMBER_H
#define FASTPICK_CLI_NUMBER_H

#include <stddef.h>
#include <stdint.h>

#define NUMBER_TEXT_SIZE 32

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

/* The tolerance of a number that was rounded to a float of that size. */
double number_float_tolerance(double size);

#endif
