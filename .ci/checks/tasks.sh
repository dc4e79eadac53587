#!/usr/bin/env bash
# Every kind of task goes the whole way: run, import, fit, report and export.
set -euo pipefail
subtower=$PWD/build/subtower
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

echo '{"name": "one-way", "pegs": 4, "moves": ["AB", "BC", "CD", "DA", "CA"]}' >own.json
mapfile -t tasks < <("$subtower" puzzles | awk 'NR > 1 { print $1 }' | uniq)
tasks+=(bottleneck:case=g london:capacities=4-3-2-1 sliding:side=4 own.json)
for task in "${tasks[@]}"; do
    "$subtower" run look-ahead --task "$task" --set depth=2 --max-moves 8 --subject "$task" \
        --moves moves.csv >log 2>&1 || [[ -s moves.csv ]]
    "$subtower" import moves.csv --db all.db >log 2>&1 || { cat log; exit 1; }
    rm moves.csv
done
rm own.json

"$subtower" fit --db all.db --model genop,look-ahead,optimal --set depth=2 --json >fit.json
"$subtower" report --replications 0 --db all.db --out report >log 2>&1 || { cat log; exit 1; }
"$subtower" export --db all.db >exported.csv
"$subtower" import exported.csv --db again.db >log 2>&1
"$subtower" export --db again.db | cmp - exported.csv

python3 - "${#tasks[@]}" <<'PYTHON'
import json
import sys

for model in json.load(open("fit.json"))["models"]:
    assert len(model["subjects"]) == int(sys.argv[1]), model["name"]
    assert model["matched"] > model["moves"] / 4, model["name"]
PYTHON
test -s report/report.html
