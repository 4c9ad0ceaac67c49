/* A spin lock for short critical sections. It needs no creation, so it cannot fail. */
#ifndef FPK_CORE_SPIN_LOCK_H
#define FPK_CORE_SPIN_LOCK_H

#include "core/atomic.h"

/* Zero is unlocked. */
typedef struct fpki_spin_lock {
    fpki_atomic is_locked;
} fpki_spin_lock;

/* Waits for a lock that another thread holds, and acquires it. */
void fpki_spin_lock_wait(fpki_spin_lock *lock);

static inline void fpki_spin_lock_acquire(fpki_spin_lock *lock) {
    if (fpki_atomic_exchange(&lock->is_locked, 1) != 0) {
        fpki_spin_lock_wait(lock);
    }
}

static inline void fpki_spin_lock_release(fpki_spin_lock *lock) {
    (void)fpki_atomic_exchange(&lock->is_locked, 0);
}

#endif
