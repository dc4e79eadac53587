#!/usr/bin/env bash
# Fuzzes the readers of protocols under ASan and UBSan. Needs clang.
#     tests/fuzz/import.sh [SECONDS_EACH] [READER]...
# "labs" starts from the files of tests/protocols/labs, and leaves the format to be detected. The
# program, its corpora and any failing input are kept in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-300}
readers=("${@:2}")
[ ${#readers[@]} -gt 0 ] || readers=(tidy json sheet pebl expfactory jspsych transcript boards subtitles labs)

cmake -B build-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DBUILD_TESTING=OFF \
    -DCMAKE_C_FLAGS='-O1 -gline-tables-only' -DSUBTOWER_SANITIZE=fuzzer-no-link,address,undefined >/dev/null
cmake --build build-fuzz --target subtower_protocols >/dev/null
read -ra libraries < <(pkg-config --libs sqlite3 libcjson libzip expat libmd libutf8proc)
clang -O1 -g -I. -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    tests/fuzz/fuzz_import.c tests/protocols/workbooks.c build-fuzz/protocols/libsubtower_protocols.a \
    build-fuzz/tasks/libsubtower_tasks.a build-fuzz/base/libsubtower_base.a "${libraries[@]}" -lm \
    -o build-fuzz/fuzz_import

for reader in "${readers[@]}"; do
    corpus=build-fuzz/$reader-corpus
    mkdir -p "$corpus"
    find tests/protocols/{samples,labs} -type f -size -8 \( -name "$reader*" -o -path "*/$reader/*" \) \
        -exec cp {} "$corpus" \;
    format=$reader
    case $reader in tidy | json | labs) format=any ;; esac
    FUZZ_FORMAT=$format build-fuzz/fuzz_import "$corpus" -max_len=2500 -timeout=10 \
        -max_total_time="$seconds" -print_final_stats=1 -artifact_prefix="build-fuzz/$reader-"
done
