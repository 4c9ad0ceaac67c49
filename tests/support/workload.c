#include "workload.h"

#include "check.h"

#include <stdlib.h>

enum { MAX_DIVISOR = 100 };

size_t workload_divisor(void) {
    const char *text = getenv("FASTPICK_TEST_DIVISOR");
    if (text == NULL) {
        return 1;
    }
    char *end = NULL;
    const unsigned long divisor = strtoul(text, &end, 10);
    if (*end != '\0' || divisor < 1 || divisor > MAX_DIVISOR) {
        fail("FASTPICK_TEST_DIVISOR must be a whole number from 1 to %d", MAX_DIVISOR);
    }
    return divisor;
}

size_t reduced(size_t count) {
    const size_t divisor = workload_divisor();
    return (count + divisor - 1) / divisor;
}
