/* Checks of the library's own invariants, never of the caller's input. The build defines
 * FPK_ASSERTIONS in Debug, or when FASTPICK_ASSERTIONS asks. NDEBUG has no effect. */
#ifndef FPK_CORE_ASSERT_H
#define FPK_CORE_ASSERT_H

#if defined(FPK_ASSERTIONS)
#undef NDEBUG
#include <assert.h>
#define FPKI_ASSERT(condition) assert(condition)
#else
/* sizeof keeps the condition compiling, and does not evaluate it. */
#define FPKI_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
