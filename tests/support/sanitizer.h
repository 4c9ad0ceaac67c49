/* UNDER_ASAN is 1 in a build with AddressSanitizer, else 0. */
#ifndef SUPPORT_SANITIZER_H
#define SUPPORT_SANITIZER_H

#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ASAN 1
#elif defined(__has_feature)
#define UNDER_ASAN __has_feature(address_sanitizer)
#else
#define UNDER_ASAN 0
#endif

/* The stack that every query fits in: a fiber's 64 KiB, less room for the caller's frames. ASan
 * puts a red zone around each local, so its frames are not those that the library ships with. */
enum { FIBER_STACK_BYTES = (UNDER_ASAN ? 512 : 60) * 1024 };

#endif
