#include "cli/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 28 };
static const double REDRAW_S = 0.1, FIRST_LOG_S = 30, LOG_S = 60;

/* A signal handler can reach nothing but a global. */
static atomic_bool interrupted;

static void on_interrupt(int signal_number) {
    if (atomic_exchange(&interrupted, true)) {
        _exit(128 + signal_number);
    }
}

atomic_bool *terminal_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = on_interrupt};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return &interrupted;
}

bool terminal_has_colour(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    const char *term = getenv("TERM");
    return isatty(fileno(stream)) && !(no_colour && *no_colour) &&
           !(term && strcmp(term, "dumb") == 0);
}

static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Overwrites the bar with spaces where the new line is shorter, so it needs no escape codes. */
static void show_line(ProgressBar *bar, const char *line) {
    fprintf(stderr, "\r%-*s", bar->shown_width, line);
    bar->shown_width = (int)strlen(line);
}

static void draw(ProgressBar *bar, uint64_t done, uint64_t total) {
    Text line = {0};
    text_addf(&line, "%s ", bar->label);
    if (total == 0) {
        text_addf(&line, "%llu", (unsigned long long)done);
    } else {
        double share = (double)done / (double)total;
        for (int i = 0; i < BAR_WIDTH; i++) {
            text_add_char(&line, i < share * BAR_WIDTH ? '#' : '.');
        }
        text_addf(&line, " %llu/%llu", (unsigned long long)done, (unsigned long long)total);
        if (done > 0 && done < total) {
            long left_s = (long)((bar->drawn_s - bar->started_s) * (1 - share) / share + 1);
            text_addf(&line, ", %ld:%02ld left", left_s / 60, left_s % 60);
        }
    }
    show_line(bar, text_string(&line));
    text_free(&line);
}

static bool report(void *context, uint64_t done, uint64_t total) {
    ProgressBar *bar = context;
    if (bar->enabled && now_s() - bar->drawn_s >= REDRAW_S) {
        bar->drawn_s = now_s();
        draw(bar, done, total);
    } else if (!bar->enabled && now_s() - bar->drawn_s >= (bar->logged ? LOG_S : FIRST_LOG_S)) {
        bar->logged = true;
        bar->drawn_s = now_s();
        fprintf(stderr, total ? "%s: %llu of %llu\n" : "%s: %llu\n", bar->label,
                (unsigned long long)done, (unsigned long long)total);
    }
    return !atomic_load(&interrupted);
}

void progress_bar_start(ProgressBar *bar, const char *label) {
    double now = now_s();
    *bar = (ProgressBar){.progress = {report, bar},
                         .label = label,
                         .started_s = now,
                         .drawn_s = now,
                         .enabled = isatty(STDERR_FILENO)};
}

void progress_bar_finish(ProgressBar *bar) {
    if (bar->shown_width) {
        show_line(bar, "");
        fputc('\r', stderr);
    }
}

void output_prepare(void) {
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    /* A closed stream's number would go to the next file opened, and our output with it. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY);
        }
    }
}
