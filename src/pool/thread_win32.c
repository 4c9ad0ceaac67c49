/* Threads on Windows 7 and later. */
#include "pool/thread.h"

#if defined(_WIN32)
#include <process.h>

uint32_t fpki_cpu_count(void) {
    const DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 0 ? (uint32_t)count : 1;
}

static unsigned __stdcall enter_thread(void *argument) {
    const fpki_thread *thread = argument;
    thread->run(thread->context);
    return 0;
}

bool fpki_thread_start(fpki_thread *thread) {
    /* Not CreateThread: tasks call the user's callbacks, which may use the C runtime. */
    const uintptr_t handle = _beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
    thread->handle = (HANDLE)handle; /* NOLINT(performance-no-int-to-ptr): the runtime's type */
    return handle != 0;
}

void fpki_thread_join(fpki_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

bool fpki_monitor_init(fpki_monitor *monitor) {
    InitializeSRWLock(&monitor->lock);
    for (int i = 0; i < FPKI_CONDITION_COUNT; i++) {
        InitializeConditionVariable(&monitor->conditions[i]);
    }
    return true;
}

void fpki_monitor_destroy(fpki_monitor *monitor) {
    (void)monitor; /* slim locks and condition variables hold no resource */
}

void fpki_monitor_lock(fpki_monitor *monitor) {
    AcquireSRWLockExclusive(&monitor->lock);
}

void fpki_monitor_unlock(fpki_monitor *monitor) {
    ReleaseSRWLockExclusive(&monitor->lock);
}

void fpki_monitor_wait(fpki_monitor *monitor, fpki_condition condition) {
    SleepConditionVariableSRW(&monitor->conditions[condition], &monitor->lock, INFINITE, 0);
}

void fpki_monitor_wake_one(fpki_monitor *monitor, fpki_condition condition) {
    WakeConditionVariable(&monitor->conditions[condition]);
}

void fpki_monitor_wake_all(fpki_monitor *monitor, fpki_condition condition) {
    WakeAllConditionVariable(&monitor->conditions[condition]);
}
#endif
