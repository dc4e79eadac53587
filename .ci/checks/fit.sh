#!/usr/bin/env bash
# Fits the real Hanoi study (Gupta, Biswas & Srivastava, 2024), and recomputes the scores.
set -euo pipefail
. .ci/shared.sh
needs_shared human/hanoi-gupta2024.csv
study=../shared/human/hanoi-gupta2024.csv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
models=ruiz-newell,random,no-repeat,optimal,no-repeat-closest

# fit NAME JOBS: imports standard input, and leaves NAME.json and NAME.csv.
fit() {
    build/subtower import - --db "$work/$1.db" >/dev/null
    build/subtower fit --db "$work/$1.db" --model "$models" --jobs "$2" --json \
        --moves "$work/$1.csv" >"$work/$1.json"
}

fit whole 3 <"$study"
/usr/bin/python3 .ci/checks/fit.py "$study" "$work/whole.json" "$work/whole.csv"

# On one thread, without most of the people and without the others' later moves, every
# prediction that is left must be the same.
early() {
    awk -F, -v s="$1" 'NR == 1 || ($s ~ /[147]$/ && ($(s+1) < 12 || ($(s+1) == 12 && $(s+2) <= 5)))'
}
early 1 <"$study" | fit part 1
early 2 <"$work/whole.csv" | cmp - "$work/part.csv"
echo "$(($(wc -l <"$work/part.csv") - 1)) predictions are the same without later moves or other people"
