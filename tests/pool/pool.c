/* The pool runs every task once, really uses its threads, and fails cleanly. This is a plain
 * program because Criterion runs under neither TSan nor Wine. */
#include <fastpick/pool.h>

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#if defined(__GLIBC__)
#include <pthread.h>
#endif

static void require(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, line, text);
        exit(EXIT_FAILURE);
    }
}
#define REQUIRE(condition) require(condition, #condition, __LINE__)

static fpk_pool *make_pool(uint32_t workers) {
    fpk_pool *pool = NULL;
    REQUIRE(fpk_pool_create(workers, NULL, &pool) == FPK_OK);
    return pool;
}

/* Plain memory, so that TSan also checks that the pool orders the writes before its return. */
static void mark(void *data, uint32_t i) {
    ((uint8_t *)data)[i]++;
}

static bool each_runs_once(const fpk_jobs *jobs, uint32_t count) {
    uint8_t *marks = calloc((size_t)count + 1, 1);
    jobs->parallel_for(jobs->context, count, mark, marks);
    bool once = marks[count] == 0;
    for (uint32_t i = 0; i < count; i++) {
        once = once && marks[i] == 1;
    }
    free(marks);
    return once;
}

static void runs_each_task_once(void) {
    const uint32_t workers[] = {1, 2, 3, 16};
    const uint32_t counts[] = {0, 1, 2, 3, 17, 255, 256, 257, 100003};
    for (size_t w = 0; w < sizeof workers / sizeof *workers; w++) {
        fpk_pool *pool = make_pool(workers[w]);
        const fpk_jobs jobs = fpk_pool_jobs(pool);
        REQUIRE(jobs.worker_count == workers[w]);
        for (size_t c = 0; c < sizeof counts / sizeof *counts; c++) {
            REQUIRE(each_runs_once(&jobs, counts[c]));
        }
        fpk_pool_destroy(pool);
    }
}

static _Thread_local uint32_t tasks_on_this_thread;

static void count_here(void *data, uint32_t i) {
    (void)data;
    (void)i;
    tasks_on_this_thread++;
}

static void one_worker_is_the_caller(void) {
    fpk_pool *pool = make_pool(1);
    const fpk_jobs jobs = fpk_pool_jobs(pool);
    jobs.parallel_for(jobs.context, 100, count_here, NULL);
    REQUIRE(tasks_on_this_thread == 100);
    fpk_pool_destroy(pool);
}

/* Returns only once all the tasks of its loop are running at the same time. */
static void wait_for_all_tasks(void *data, uint32_t i) {
    (void)i;
    atomic_uint *absent = data;
    const time_t start = time(NULL);
    atomic_fetch_sub(absent, 1);
    while (atomic_load(absent) > 0) {
        REQUIRE(difftime(time(NULL), start) < 60);
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
}

static void wakes_a_thread_for_every_task(void) {
    fpk_pool *pool = make_pool(6);
    const fpk_jobs jobs = fpk_pool_jobs(pool);
    for (uint32_t round = 0; round < 50; round++) {
        const uint32_t tasks = 2 + round % 5;
        atomic_uint absent = tasks;
        jobs.parallel_for(jobs.context, tasks, wait_for_all_tasks, &absent);
    }
    fpk_pool_destroy(pool);
}

static uint32_t default_worker_count(void) {
    fpk_pool *pool = make_pool(0);
    const uint32_t count = fpk_pool_jobs(pool).worker_count;
    fpk_pool_destroy(pool);
    return count;
}

static void defaults_to_the_cpus_that_the_process_may_use(void) {
    REQUIRE(default_worker_count() >= 1);
#if defined(__linux__)
    cpu_set_t all;
    REQUIRE(sched_getaffinity(0, sizeof all, &all) == 0);
    REQUIRE(default_worker_count() == (uint32_t)CPU_COUNT(&all));

    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    REQUIRE(default_worker_count() == 1);
    REQUIRE(sched_setaffinity(0, sizeof all, &all) == 0);
#endif
}

typedef struct submitters {
    fpk_jobs jobs;
    uint32_t correct_rounds[8];
} submitters;

static void submit_loops(void *data, uint32_t i) {
    submitters *all = data;
    for (uint32_t round = 0; round < 200; round++) {
        all->correct_rounds[i] += each_runs_once(&all->jobs, (round * 37 + i) % 300);
    }
}

static void expect_loops_from_tasks_of(fpk_pool *outer, fpk_pool *inner) {
    submitters all = {.jobs = fpk_pool_jobs(inner)};
    const fpk_jobs jobs = fpk_pool_jobs(outer);
    jobs.parallel_for(jobs.context, 8, submit_loops, &all);
    for (int i = 0; i < 8; i++) {
        REQUIRE(all.correct_rounds[i] == 200);
    }
}

static void serves_many_threads_at_once(void) {
    fpk_pool *callers = make_pool(8);
    fpk_pool *shared = make_pool(3);
    expect_loops_from_tasks_of(callers, shared);
    fpk_pool_destroy(shared);
    fpk_pool_destroy(callers);
}

static void serves_loops_from_inside_its_own_tasks(void) {
    fpk_pool *pool = make_pool(3);
    expect_loops_from_tasks_of(pool, pool);
    fpk_pool_destroy(pool);
}

typedef struct allocation_budget {
    int allowed;
    size_t bytes;
} allocation_budget;

static void *allocate(void *context, size_t size, size_t alignment) {
    allocation_budget *budget = context;
    if (budget->allowed-- <= 0) {
        return NULL;
    }
    budget->bytes += size;
#if defined(_WIN32)
    return _aligned_malloc(size, alignment);
#else
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
#endif
}

static void release(void *context, void *memory, size_t size) {
    ((allocation_budget *)context)->bytes -= size;
#if defined(_WIN32)
    _aligned_free(memory);
#else
    free(memory);
#endif
}

static void survives_each_allocation_failing(void) {
    allocation_budget budget = {0};
    const fpk_allocator allocator = {allocate, release, &budget};
    fpk_pool *pool = NULL;
    int failures = 0;
    for (;; failures++) {
        budget.allowed = failures;
        const fpk_status status = fpk_pool_create(4, &allocator, &pool);
        if (status == FPK_OK) {
            break;
        }
        REQUIRE(status == FPK_ERROR_OUT_OF_MEMORY);
        REQUIRE(pool == NULL);
        REQUIRE(budget.bytes == 0);
    }
    REQUIRE(failures > 0);

    const fpk_jobs jobs = fpk_pool_jobs(pool);
    REQUIRE(each_runs_once(&jobs, 1000));
    REQUIRE(budget.allowed == 0); /* a loop asks for no memory */
    fpk_pool_destroy(pool);
    REQUIRE(budget.bytes == 0);
}

#if defined(__GLIBC__)
static void set_default_stack(size_t bytes) {
    pthread_attr_t attributes;
    REQUIRE(pthread_attr_init(&attributes) == 0);
    REQUIRE(pthread_attr_setstacksize(&attributes, bytes) == 0);
    REQUIRE(pthread_setattr_default_np(&attributes) == 0);
    pthread_attr_destroy(&attributes);
}

static void reports_a_thread_that_the_system_refuses(void) {
    allocation_budget budget = {.allowed = 100};
    const fpk_allocator allocator = {allocate, release, &budget};
    fpk_pool *pool = NULL;
    set_default_stack(SIZE_MAX / 4 * 3 & ~(size_t)0xffff); /* more than the address space holds */
    const fpk_status status = fpk_pool_create(4, &allocator, &pool);
    set_default_stack((size_t)8 << 20);
    REQUIRE(status == FPK_ERROR_OUT_OF_MEMORY);
    REQUIRE(pool == NULL);
    REQUIRE(budget.bytes == 0);
}
#endif

static void rejects_bad_arguments(void) {
    fpk_pool *const real = make_pool(1);
    fpk_pool *pool = real;
    REQUIRE(fpk_pool_create(FPK_MAX_WORKERS + 1, NULL, &pool) == FPK_ERROR_TOO_LARGE);
    REQUIRE(pool == NULL);

    pool = real;
    const fpk_allocator half = {.allocate = allocate};
    REQUIRE(fpk_pool_create(2, &half, &pool) == FPK_ERROR_INVALID_ARGUMENT);
    REQUIRE(pool == NULL);
    REQUIRE(fpk_pool_create(2, NULL, NULL) == FPK_ERROR_INVALID_ARGUMENT);

    const fpk_jobs none = fpk_pool_jobs(NULL);
    REQUIRE(none.parallel_for == NULL && none.context == NULL && none.worker_count == 0);
    fpk_pool_destroy(NULL);
    fpk_pool_destroy(real);
}

int main(void) {
    void (*const tests[])(void) = {
        runs_each_task_once,
        one_worker_is_the_caller,
        wakes_a_thread_for_every_task,
        defaults_to_the_cpus_that_the_process_may_use,
        serves_many_threads_at_once,
        serves_loops_from_inside_its_own_tasks,
        survives_each_allocation_failing,
#if defined(__GLIBC__)
        reports_a_thread_that_the_system_refuses,
#endif
        rejects_bad_arguments,
    };
    const int count = sizeof tests / sizeof *tests;
    for (int i = 0; i < count; i++) {
        tests[i]();
    }
    printf("%d passed, 0 failed\n", count);
    return EXIT_SUCCESS;
}
