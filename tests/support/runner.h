/* Runs a table of test cases in one process and one thread, in standard C, so that the same
 * program runs natively, under an emulator and on Windows. */
#ifndef SUPPORT_RUNNER_H
#define SUPPORT_RUNNER_H

#include <stddef.h>

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

/* Cases are static functions, so the compiler warns of one that the table leaves out. */
#define TEST_CASE(function)                                                                        \
    { #function, function }

/* The body of main(). Runs the cases named on the command line, or all of them, and stops at the
 * first failure. A case also fails if almost none of its audited rays hit. Prints the ISAs, a line
 * for each case, and "N passed, N failed". */
int run_cases(const test_case *cases, size_t count, int argc, char **argv);

#endif
