/* The program's own commands, run inside the host. Each has a thread, so that the host's stays free
 * to notice Ctrl-C and no callback into R or Python is needed. What the command prints is kept.
 *
 * This file is also the commands' terminal, in place of cli/terminal.c: a library may neither draw
 * a bar nor catch a signal. */
#include "base/arena.h"
#include "base/streams.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "library/tables.h"
#include "library/visit.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>

enum { STACK_BYTES = 16 << 20 };

extern const Command import_command, export_command, list_command, fit_command, estimate_command,
    simulate_command, curve_command, report_command;

static const Command *const OFFERED[] = {&import_command, &export_command,   &list_command,
                                         &fit_command,    &estimate_command, &simulate_command,
                                         &curve_command,  &report_command};

struct SubtowerJob {
    const Command *command;
    ARRAY(const char *) arguments;
    Arena arena;
    Streams streams;
    char *output, *messages;
    size_t output_bytes, messages_bytes;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t ended;
    bool has_ended; /* under the lock */
    atomic_bool cancelled;
    TableList tables;
    SubtowerJobResult result;
};

/* ---- The terminal ---- */

static _Thread_local SubtowerJob *own_job;

static bool goes_on(void *context, uint64_t done, uint64_t total) {
    (void)done, (void)total;
    return !atomic_load(&((SubtowerJob *)context)->cancelled);
}

atomic_bool *terminal_catch_interrupts(void) {
    return &own_job->cancelled;
}

void progress_bar_start(ProgressBar *bar, const char *label) {
    *bar = (ProgressBar){.progress = {goes_on, own_job}, .label = label};
}

void progress_bar_finish(ProgressBar *bar) {
    (void)bar;
}

/* ---- Jobs ---- */

static void *run(void *argument) {
    SubtowerJob *job = own_job = argument;
    Visit visit;
    visit_begin(&visit);
    streams = job->streams;
    int status = command_run(job->command, (int)job->arguments.count - 1, job->arguments.items);
    fclose(streams.results);
    fclose(streams.messages);
    job->tables = tables_from_json(job->output, &job->arena);
    visit_end(&visit, true, NULL);
    pthread_mutex_lock(&job->lock);
    job->result = (SubtowerJobResult){status, job->output, job->messages, job->tables.items,
                                      job->tables.count};
    job->has_ended = true;
    pthread_cond_broadcast(&job->ended);
    pthread_mutex_unlock(&job->lock);
    return NULL;
}

static const Command *find_command(const char *name, Error *error) {
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(OFFERED); i++) {
        if (strcmp(name, OFFERED[i]->name) == 0) {
            text_free(&names);
            return OFFERED[i];
        }
        text_addf(&names, "%s%s", i ? ", " : "", OFFERED[i]->name);
    }
    error_set(error, ERROR_USAGE, "the library has no command '%s'; it has %s", name, names.bytes);
    text_free(&names);
    return NULL;
}

/* Signals stay with the host's own threads. */
static bool start_thread(SubtowerJob *job) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    bool started = pthread_create(&job->thread, &attributes, run, job) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static void release(SubtowerJob *job) {
    pthread_mutex_destroy(&job->lock);
    pthread_cond_destroy(&job->ended);
    free(job->output);
    free(job->messages);
    ARRAY_FREE(job->arguments);
    ARRAY_FREE(job->tables);
    arena_free(&job->arena);
    free(job);
}

static SubtowerJob *start(const Command *command, const char *const *arguments, Error *error) {
    SubtowerJob *job = NEW(SubtowerJob);
    job->command = command;
    do {
        ARRAY_PUSH(job->arguments, arena_string(&job->arena, *arguments));
    } while (*arguments++);
    pthread_mutex_init(&job->lock, NULL);
    pthread_cond_init(&job->ended, NULL);
    job->streams = (Streams){open_memstream(&job->output, &job->output_bytes),
                             open_memstream(&job->messages, &job->messages_bytes)};
    if (job->streams.results && job->streams.messages && start_thread(job)) {
        return job;
    }
    FILE *opened[] = {job->streams.results, job->streams.messages};
    for (size_t i = 0; i < COUNT_OF(opened); i++) {
        if (opened[i]) {
            fclose(opened[i]);
        }
    }
    release(job);
    error_set(error, ERROR_SYSTEM, "cannot start a thread");
    return NULL;
}

SubtowerJob *subtower_job_new(const char *const *arguments, SubtowerError *error) {
    Visit visit;
    visit_begin(&visit);
    const Command *command = visit_require(&visit, arguments, "the list of arguments") &&
                                     visit_require(&visit, arguments[0], "the command")
                                 ? find_command(arguments[0], &visit.error)
                                 : NULL;
    SubtowerJob *job = command ? start(command, arguments, &visit.error) : NULL;
    visit_end(&visit, job != NULL, error);
    return job;
}

const SubtowerJobResult *subtower_job_wait(SubtowerJob *job, int timeout_ms) {
    enum { NS_PER_MS = 1000 * 1000, NS_PER_S = 1000 * NS_PER_MS };
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    int64_t nanoseconds = deadline.tv_nsec + (int64_t)timeout_ms * NS_PER_MS;
    deadline.tv_sec += nanoseconds / NS_PER_S;
    deadline.tv_nsec = nanoseconds % NS_PER_S;
    pthread_mutex_lock(&job->lock);
    for (int late = 0; !job->has_ended && !late;) {
        late = timeout_ms < 0 ? pthread_cond_wait(&job->ended, &job->lock)
                              : pthread_cond_timedwait(&job->ended, &job->lock, &deadline);
    }
    bool has_ended = job->has_ended;
    pthread_mutex_unlock(&job->lock);
    return has_ended ? &job->result : NULL;
}

void subtower_job_free(SubtowerJob *job) {
    if (job) {
        atomic_store(&job->cancelled, true);
        pthread_join(job->thread, NULL);
        release(job);
    }
}
