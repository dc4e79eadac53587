#!/usr/bin/env bash
# Fuzzes the rule parser or the command language under ASan and UBSan. Needs clang.
#     tests/fuzz/language.sh rules|commands [SECONDS]
# The program, its corpus and any failing input are kept in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=${1:?say rules or commands}
seconds=${2:-900}
corpus=build-fuzz/$target-corpus

cmake -B build-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DBUILD_TESTING=OFF \
    -DCMAKE_C_FLAGS='-O1 -gline-tables-only' -DSUBTOWER_SANITIZE=fuzzer-no-link,address,undefined >/dev/null
cmake --build build-fuzz --target subtower_commands >/dev/null
clang -O1 -g -I. -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all "tests/fuzz/fuzz_$target.c" \
    build-fuzz/engine/libsubtower_{commands,engine}.a build-fuzz/base/libsubtower_base.a -lm -o "build-fuzz/fuzz_$target"

mkdir -p "$corpus"
if [ "$target" = rules ]; then
    awk -v corpus="$corpus" '/^sp \{/ { close(file); file = corpus "/seed" ++count; sub(/^sp \{/, "") }
        file { ends = sub(/\}$/, ""); print > file; if (ends) { close(file); file = "" } }' \
        tests/conformance/cases/*.soar
else
    cp tests/conformance/bad-input/*.soar tests/fuzz/commands.soar "$corpus"
    # The target reads no file, so the shared rules that a case sources are put into it.
    for case in tests/conformance/cases/*.soar; do
        awk 'function show(file, line) {
                while ((getline line < file) > 0)
                    if (sub(/^source (include\/)?/, "", line)) show("tests/conformance/cases/include/" line)
                    else print line
            }
            BEGIN { show(ARGV[1]) }' "$case" >"$corpus/${case##*/}"
    done
fi
"build-fuzz/fuzz_$target" "$corpus" -dict=tests/fuzz/soar.dict -max_len=3000 -timeout=25 \
    -max_total_time="$seconds" -print_final_stats=1 -artifact_prefix="build-fuzz/$target-"
