#ifndef FASTPICK_TOOLS_PRINTF_LIKE_H
#define FASTPICK_TOOLS_PRINTF_LIKE_H

/* Has the compiler check the format that is a function's argument number `at`. To MinGW's GCC,
 * plain "printf" means that of msvcrt, which lacks %zu. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define PRINTF_LIKE(at)
#endif

#endif
