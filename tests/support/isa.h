/* Runs a loop once on each set of kernels that this build and CPU have:
 *
 *     for (isa_cursor isa = {0}; isa_next(&isa);) { ... }
 */
#ifndef SUPPORT_ISA_H
#define SUPPORT_ISA_H

#include <fastpick/types.h>

typedef struct isa_cursor {
    size_t next;
    const char *name;
} isa_cursor;

/* Selects the next ISA. After the last it goes back to the default, and returns false. */
bool isa_next(isa_cursor *cursor);

#endif
