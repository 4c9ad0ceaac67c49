#include "core/spin_lock.h"

#include "core/compiler.h"

#if defined(_WIN32)
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#else
#include <sched.h>
#endif

/* This many pauses outlast a critical section. A lock that is held for longer has a holder that
 * was preempted, and that may need the waiter's CPU in order to finish. */
enum { PAUSES_BEFORE_YIELD = 64 };

static void yield_thread(void) {
#if defined(_WIN32)
    (void)SwitchToThread();
#else
    (void)sched_yield();
#endif
}

void fpki_spin_lock_wait(fpki_spin_lock *lock) {
    uint32_t pauses = 0;
    /* Waiters only read, so that they do not take the cache line from the holder. */
    while (fpki_atomic_load(&lock->is_locked) != 0 ||
           fpki_atomic_exchange(&lock->is_locked, 1) != 0) {
        if (pauses < PAUSES_BEFORE_YIELD) {
            pauses++;
            fpki_cpu_pause();
        } else {
            yield_thread();
        }
    }
}
