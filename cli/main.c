/* Finds the command and runs it. The locale stays "C", so numbers look the same everywhere. */
#include "cli/directory.h"
#include "cli/terminal.h"

#include <string.h>

static int dispatch(int argc, const char **argv) {
    if (argc < 2) {
        directory_print(stderr);
        return STATUS_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts(VERSION_LINE);
        return STATUS_OK;
    }
    bool asks_for_help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
    const Command *command = directory_require(asks_for_help ? "help" : argv[1]);
    return command ? command_run(command, argc - 1, argv + 1) : STATUS_USAGE;
}

int main(int argc, char **argv) {
    streams = (Streams){stdout, stderr};
    output_prepare();
    int status = dispatch(argc, (const char **)argv);
    Error error;
    return stream_finish(stdout, "-", &error) ? status : command_fail(&error);
}
