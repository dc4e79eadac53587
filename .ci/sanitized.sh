#!/usr/bin/env bash
# The tests under AddressSanitizer and UBSan.
set -euo pipefail
# shellcheck source=scripts/setup.sh
. "$(dirname "$0")/../scripts/setup.sh"
cd "$root"

build build-asan -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -gline-tables-only' \
    -DSUBTOWER_WERROR=ON -DSUBTOWER_SANITIZE=address,undefined
cd build-asan
# The tests start thousands of short processes, for which the usual quarantine is mostly page faults.
export ASAN_OPTIONS=quarantine_size_mb=16:malloc_context_size=8
ctest --parallel "$jobs" --output-on-failure
