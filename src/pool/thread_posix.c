/* Threads on every system but Windows. */
#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE 1 /* for sched_getaffinity */
#endif

#include "pool/thread.h"

#if !defined(_WIN32)
#include <sched.h>
#include <unistd.h>

uint32_t fpki_cpu_count(void) {
#if defined(__linux__)
    /* A container or taskset may allow fewer CPUs than are online. */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

static void *enter_thread(void *argument) {
    const fpki_thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

bool fpki_thread_start(fpki_thread *thread) {
    /* Tasks call the user's callbacks, and musl's default stack is only 128 KiB. */
    const size_t min_stack_size = (size_t)1 << 20;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    size_t stack = 0;
    if (pthread_attr_getstacksize(&attributes, &stack) == 0 && stack < min_stack_size) {
        pthread_attr_setstacksize(&attributes, min_stack_size);
    }
    const bool started = pthread_create(&thread->handle, &attributes, enter_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void fpki_thread_join(fpki_thread *thread) {
    pthread_join(thread->handle, NULL);
}

static void destroy_parts(fpki_monitor *monitor, int condition_count) {
    for (int i = 0; i < condition_count; i++) {
        pthread_cond_destroy(&monitor->conditions[i]);
    }
    pthread_mutex_destroy(&monitor->lock);
}

bool fpki_monitor_init(fpki_monitor *monitor) {
    if (pthread_mutex_init(&monitor->lock, NULL) != 0) {
        return false;
    }
    for (int i = 0; i < FPKI_CONDITION_COUNT; i++) {
        if (pthread_cond_init(&monitor->conditions[i], NULL) != 0) {
            destroy_parts(monitor, i);
            return false;
        }
    }
    return true;
}

void fpki_monitor_destroy(fpki_monitor *monitor) {
    destroy_parts(monitor, FPKI_CONDITION_COUNT);
}

void fpki_monitor_lock(fpki_monitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
}

void fpki_monitor_unlock(fpki_monitor *monitor) {
    pthread_mutex_unlock(&monitor->lock);
}

void fpki_monitor_wait(fpki_monitor *monitor, fpki_condition condition) {
    pthread_cond_wait(&monitor->conditions[condition], &monitor->lock);
}

void fpki_monitor_wake_one(fpki_monitor *monitor, fpki_condition condition) {
    pthread_cond_signal(&monitor->conditions[condition]);
}

void fpki_monitor_wake_all(fpki_monitor *monitor, fpki_condition condition) {
    pthread_cond_broadcast(&monitor->conditions[condition]);
}
#endif
