# shellcheck shell=bash
# For checks that read what may not be in this repository, from the folder ../shared.

shared=$(dirname "$PWD")/shared

# needs_shared PATH... ends the check here: as skipped where there is no such folder, and as failed
# where the folder lacks one of the paths.
needs_shared() {
    if [ ! -d "$shared" ]; then
        echo "*** SKIPPED: $0, from line ${BASH_LINENO[0]} on. It needs ../shared, for $* ***" >&2
        exit 0
    fi
    local path
    for path in "$@"; do
        if [ ! -s "$shared/$path" ]; then
            echo "$0: ../shared is here, but its $path is missing or empty" >&2
            exit 1
        fi
    done
}
