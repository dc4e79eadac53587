#!/usr/bin/env bash
# Runs all that uses threads under ThreadSanitizer. An unoptimised build is the quickest to make.
set -euo pipefail
. .ci/shared.sh
needs_shared human/hanoi-gupta2024.csv human/london-zhang2023.csv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake -B "$work/build" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DBUILD_TESTING=OFF \
    -DCMAKE_C_FLAGS=-gline-tables-only -DSUBTOWER_SANITIZE=thread >/dev/null
cmake --build "$work/build" --parallel "$(nproc)" >/dev/null

export TSAN_OPTIONS=halt_on_error=1

# The sanitizer needs its address ranges free, which wide randomisation does not leave them.
sanitized() {
    setarch -R "$work/build/subtower" "$@" --jobs 4 >/dev/null
}

for study in hanoi-gupta2024 london-zhang2023; do
    awk -F, 'NR == 1 || ($1 <= "s005" && $2 <= 2)' "../shared/human/$study.csv" |
        build/subtower import - --db "$work/$study.db" >/dev/null
    sanitized fit --db "$work/$study.db" --model all
done
sanitized fit --db "$work/hanoi-gupta2024.db" --model ruiz-newell --estimate
sanitized estimate --db "$work/hanoi-gupta2024.db" --model examples/three-habits --folds 2
echo '{"models": ["ruiz-newell", "random"], "parameters": {"chunking": "all"}}' |
    sanitized sweep - --db "$work/hanoi-gupta2024.db" --out "$work/sweep.db"

# Pango starts threads of its own, with locks that the sanitizer cannot see in a system library.
TSAN_OPTIONS+=:ignore_noninstrumented_modules=1
sanitized report --db "$work/hanoi-gupta2024.db" --out "$work/report" --resamples 100 --replications 2
echo "no data race in fit, estimation, sweep or report"
