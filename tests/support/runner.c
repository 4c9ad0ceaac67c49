#include "runner.h"

#include "audit.h"
#include "check.h"
#include "isa.h"
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A case that audits many rays tests little if nearly all of them miss. */
enum { MANY_RAYS = 50, MAX_RAYS_PER_HIT = 20 };

static const char *current_case = "the set-up";
static unsigned passed;

/* _Exit skips the leak check, which would bury the message under the case's live allocations. */
static void report_failure(void) {
    printf("FAILED %s\n%u passed, 1 failed\n", current_case, passed);
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

static void print_isas(void) {
    printf("ISAs:");
    for (isa_cursor isa = {0}; isa_next(&isa);) {
        printf(" %s", isa.name);
    }
    printf("\n");
}

static void run_case(const test_case *test) {
    fflush(stdout); /* so that the log of a crash shows how far the run got */
    current_case = test->name;
    const clock_t start = clock();
    test->run();
    const audit_totals audited = audit_take_totals();
    if (audited.rays >= MANY_RAYS && audited.hits * MAX_RAYS_PER_HIT < audited.rays) {
        fail("only %zu of %zu audited rays hit", audited.hits, audited.rays);
    }
    printf("ok %s (%.1f s", test->name, (double)(clock() - start) / CLOCKS_PER_SEC);
    if (audited.rays > 0) {
        printf("; the oracle checked %zu rays, and %zu hit", audited.rays, audited.hits);
    }
    printf(")\n");
    passed++;
}

static const test_case *find_case(const test_case *cases, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(cases[i].name, name) == 0) {
            return &cases[i];
        }
    }
    current_case = name;
    fail("there is no case named %s", name);
}

int run_cases(const test_case *cases, size_t count, int argc, char **argv) {
    set_failure_hook(report_failure);
    print_isas();
    if (workload_divisor() > 1) {
        printf("The heaviest cases use 1/%zu of their rays, rounds or frames.\n",
               workload_divisor());
    }
    for (int i = 1; i < argc; i++) {
        run_case(find_case(cases, count, argv[i]));
    }
    for (size_t i = 0; i < count && argc <= 1; i++) {
        run_case(&cases[i]);
    }
    printf("%u passed, 0 failed\n", passed);
    return EXIT_SUCCESS;
}
