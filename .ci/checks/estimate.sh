#!/usr/bin/env bash
# Estimates agree with SciPy's, and adaptive's score, and roughly its defaults, are the real study's.
set -euo pipefail
. .ci/shared.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

OMP_NUM_THREADS=1 /usr/bin/python3 -B tests/estimate/reference/agreement.py build/subtower

needs_shared human/hanoi-gupta2024.csv
build/subtower import ../shared/human/hanoi-gupta2024.csv --db "$work/study.db" >/dev/null 2>&1
build/subtower estimate --db "$work/study.db" --model adaptive --folds 5 --json \
    --save "$work/saved" >"$work/estimate.json"
/usr/bin/python3 - "$work" <<'END'
import json, sys
bundled = json.load(open("models/bundled/adaptive.json"))
saved = json.load(open(sys.argv[1] + "/saved/model.json"))
model = json.load(open(sys.argv[1] + "/estimate.json"))["models"][0]
assert len(model["parameters"]) == 12 and saved["training"]["subjects"] == bundled["training"]["subjects"]
for item in model["parameters"]:
    assert abs(item["value"] / bundled["parameters"][item["name"]]["default"] - 1) < 0.25, item
row = "| **{:.1%}** | **{:.2f}** |".format(model["held_out"]["correspondence"], model["held_out"]["bits_per_move"])
assert row in open("docs/adaptive.md").read(), row
END
