#!/usr/bin/env bash
# Recomputes the report on the real Hanoi study with NumPy and SciPy.
# The data are from Gupta, Biswas & Srivastava (2024), doi:10.1371/journal.pone.0303949.
set -euo pipefail
. .ci/shared.sh
needs_shared human/hanoi-gupta2024.csv

study=../shared/human/hanoi-gupta2024.csv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build/subtower import "$study" --db "$work/study.db"
build/subtower fit --db "$work/study.db" --model ruiz-newell,perceptual,random,no-repeat,optimal \
    --moves "$work/moves.csv" --by study
build/subtower report --db "$work/study.db" --out "$work/report" --exclude 'time>60s'
OMP_NUM_THREADS=1 /usr/bin/python3 -B tests/stats/recompute/main.py \
    "$study" "$work/moves.csv" "$work/study.db" "$work/report/results.json"
