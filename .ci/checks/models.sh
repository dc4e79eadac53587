#!/usr/bin/env bash
# The rival models against independently known scores, the tutorial, and the exported reproduction.
set -euo pipefail
. .ci/shared.sh
root=$PWD
export PATH="$root/build:$PATH"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

awk '/^```/ { on = $0 == "```sh"; next } on' "$root/docs/own-model.md" >tutorial.sh
bash -e tutorial.sh >tutorial.log 2>&1 || { cat tutorial.log; exit 1; }
test -s results/report.html
grep -q 'stopped in a loop' tutorial.log
grep -q '^ *held-out' tutorial.log

subtower reproduce --out reproduction >/dev/null
cd reproduction
pdflatex -halt-on-error -interaction=batchmode reproduce.tex >/dev/null

needs_shared human/hanoi-gupta2024.csv

# A direct simulation of the recursive strategy predicts 61.9% of this study's moves.
subtower import "$root/../shared/human/hanoi-gupta2024.csv" --db real.db >/dev/null
subtower fit --db real.db --model goal-recursion,perceptual --moves - |
    awk -F, 'NR > 1 { moves[$1]++; matched[$1] += $7 }
             END { for (model in moves) printf "%.1f\n", 100 * matched[model] / moves[model] }' |
    diff - <(printf '61.9\n61.9\n')
