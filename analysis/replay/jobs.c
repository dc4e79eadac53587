/* A fixed set of slots passes between the calling thread, which prepares and collects, and the
 * workers. A slot's state changes only under the lock; its job belongs to the worker while it is
 * WORKING and to the calling thread otherwise. */
#define _GNU_SOURCE /* sched_getaffinity */
#include "analysis/replay/jobs.h"

#include "base/alloc.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum { SLOTS_PER_THREAD = 4, WORKER_STACK_BYTES = 8 << 20 };

typedef enum { SLOT_FREE, SLOT_WAITING, SLOT_WORKING, SLOT_DONE } SlotState;

typedef struct {
    SlotState state;
    size_t index;
    void *job;
    bool failed;
    Error error;
} Slot;

typedef struct {
    const Jobs *jobs;
    Slot *slots;
    size_t slot_count;
    size_t begun, collected;
    bool closing;
    locale_t locale; /* the directing thread's, which a library's host does not share */
    pthread_mutex_t lock;
    pthread_cond_t job_waiting, job_done;
} Pool;

/* The number of cores that this process may use. */
static int core_count(void) {
#ifdef __linux__
    /* A batch scheduler grants a job some of a node's cores through its affinity. */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (int)online : 1;
}

static void begin_job(const Jobs *jobs, Slot *slot, size_t index) {
    slot->index = index;
    slot->job = alloc_zeroed(1, jobs->job_bytes ? jobs->job_bytes : 1);
    slot->failed = jobs->prepare && !jobs->prepare(jobs->context, index, slot->job, &slot->error);
}

static void do_job(const Jobs *jobs, Slot *slot) {
    slot->failed = slot->failed || !jobs->work(jobs->context, slot->index, slot->job, &slot->error);
}

static void release_job(const Jobs *jobs, Slot *slot) {
    if (slot->job && jobs->release) {
        jobs->release(slot->job);
    }
    free(slot->job);
    slot->job = NULL;
}

static bool collect_job(const Jobs *jobs, Slot *slot, Error *error) {
    if (slot->failed && error) {
        *error = slot->error;
    }
    bool collected = !slot->failed && (!jobs->collect ||
                                       jobs->collect(jobs->context, slot->index, slot->job, error));
    release_job(jobs, slot);
    return collected;
}

static bool settle(const Jobs *jobs, Error *error) {
    return !jobs->settle || jobs->settle(jobs->context, error);
}

static bool run_alone(const Jobs *jobs, Error *error) {
    Slot slot = {0};
    for (size_t index = 0; index < jobs->count; index++) {
        begin_job(jobs, &slot, index);
        do_job(jobs, &slot);
        if (!collect_job(jobs, &slot, error) || !settle(jobs, error)) {
            return false;
        }
    }
    return true;
}

static Slot *earliest_in_state(const Pool *pool, SlotState state) {
    Slot *earliest = NULL;
    for (Slot *slot = pool->slots; slot < pool->slots + pool->slot_count; slot++) {
        if (slot->state == state && (!earliest || slot->index < earliest->index)) {
            earliest = slot;
        }
    }
    return earliest;
}

static void *serve(void *argument) {
    Pool *pool = argument;
    uselocale(pool->locale);
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        Slot *slot = earliest_in_state(pool, SLOT_WAITING);
        if (!slot) {
            pthread_cond_wait(&pool->job_waiting, &pool->lock);
            continue;
        }
        slot->state = SLOT_WORKING;
        pthread_mutex_unlock(&pool->lock);
        do_job(pool->jobs, slot);
        pthread_mutex_lock(&pool->lock);
        slot->state = SLOT_DONE;
        pthread_cond_signal(&pool->job_done);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Keeps the workers supplied and collects what they finish. Called with the lock held. */
static bool direct(Pool *pool, Error *error) {
    const Jobs *jobs = pool->jobs;
    bool healthy = true;
    size_t unsettled = 0;
    while (healthy && (pool->collected < jobs->count || unsettled)) {
        Slot *done = earliest_in_state(pool, SLOT_DONE);
        Slot *vacant = pool->begun < jobs->count ? earliest_in_state(pool, SLOT_FREE) : NULL;
        if (done && (jobs->any_order || done->index == pool->collected) &&
            unsettled < pool->slot_count) {
            pthread_mutex_unlock(&pool->lock);
            healthy = collect_job(jobs, done, error);
            pthread_mutex_lock(&pool->lock);
            done->state = SLOT_FREE;
            pool->collected++;
            unsettled++;
        } else if (vacant) {
            pthread_mutex_unlock(&pool->lock);
            begin_job(jobs, vacant, pool->begun++);
            pthread_mutex_lock(&pool->lock);
            vacant->state = SLOT_WAITING;
            pthread_cond_signal(&pool->job_waiting);
        } else if (unsettled) {
            pthread_mutex_unlock(&pool->lock);
            healthy = settle(jobs, error);
            pthread_mutex_lock(&pool->lock);
            unsettled = 0;
        } else {
            pthread_cond_wait(&pool->job_done, &pool->lock);
        }
    }
    return healthy;
}

/* Returns how many of the threads could be started. */
static size_t start_workers(Pool *pool, pthread_t *workers, size_t wanted) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    size_t started = 0;
    while (started < wanted && pthread_create(&workers[started], &attributes, serve, pool) == 0) {
        started++;
    }
    pthread_attr_destroy(&attributes);
    return started;
}

static bool run_in_pool(const Jobs *jobs, size_t threads, Error *error) {
    Pool pool = {.jobs = jobs,
                 .locale = uselocale((locale_t)0),
                 .slots = NEW_ARRAY(Slot, threads * SLOTS_PER_THREAD),
                 .slot_count = threads * SLOTS_PER_THREAD,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .job_waiting = PTHREAD_COND_INITIALIZER,
                 .job_done = PTHREAD_COND_INITIALIZER};
    pthread_t *workers = NEW_ARRAY(pthread_t, threads);
    size_t started = start_workers(&pool, workers, threads);

    pthread_mutex_lock(&pool.lock);
    bool finished = started ? direct(&pool, error) : run_alone(jobs, error);
    pool.closing = true;
    pthread_cond_broadcast(&pool.job_waiting);
    pthread_mutex_unlock(&pool.lock);

    for (size_t i = 0; i < started; i++) {
        pthread_join(workers[i], NULL);
    }
    for (size_t i = 0; i < pool.slot_count; i++) {
        if (jobs->any_order && pool.slots[i].state == SLOT_DONE) {
            collect_job(jobs, &pool.slots[i], NULL);
        }
        release_job(jobs, &pool.slots[i]);
    }
    free(workers);
    free(pool.slots);
    return finished;
}

bool jobs_run(const Jobs *jobs, Error *error) {
    size_t threads = (size_t)(jobs->threads > 0 ? jobs->threads : core_count());
    threads = threads < JOBS_MOST_THREADS ? threads : JOBS_MOST_THREADS;
    threads = threads < jobs->count ? threads : jobs->count;
    return threads > 1 ? run_in_pool(jobs, threads, error) : run_alone(jobs, error);
}
