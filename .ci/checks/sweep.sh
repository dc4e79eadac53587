#!/usr/bin/env bash
# A sweep gives the same results in one process, in shards under GNU parallel, and when killed.
set -euo pipefail
. .ci/shared.sh
needs_shared human/hanoi-gupta2024.csv
PATH=$PWD/build:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
awk -F, 'NR == 1 || ($1 <= "s005" && $2 <= 6)' ../shared/human/hanoi-gupta2024.csv |
    subtower import - --db "$work/study.db" >/dev/null
cd "$work"
cat >spec.json <<'SPEC'
{"models": ["ruiz-newell", "no-repeat"],
 "design": "sobol", "samples": 8,
 "parameters": {"noticing-onset": {"max": 100}, "chunking": "all"},
 "seeds": {"standard_error": 0.02, "of": "free_correspondence", "min": 3, "max": 30}}
SPEC

same_as_whole() {
    cmp <(sqlite3 whole.db .dump) <(sqlite3 "$1" .dump)
}

stored_runs() {
    sqlite3 -cmd '.timeout 9000' killed.db 'SELECT count(*) FROM sweep_run' 2>/dev/null || echo 0
}

subtower sweep spec.json --db study.db --out whole.db >whole.txt

HOME=$work parallel subtower sweep spec.json --db study.db --out 'shard-{}.db' --shard '{}/5' --jobs 1 ::: 1 2 3 4 5
subtower merge shard-*.db --out merged.db | cmp - whole.txt
same_as_whole merged.db
echo "five shards under GNU parallel equal one process"

subtower sweep spec.json --db study.db --out killed.db --jobs 1 >/dev/null &
sweep=$!
until [ -s killed.db ] && [ "$(stored_runs)" -gt 0 ]; do
    kill -0 "$sweep"
    sleep 0.01
done
kill -KILL "$sweep" 2>/dev/null || true
wait "$sweep" 2>/dev/null || true
kept=$(stored_runs)
subtower sweep spec.json --db study.db --out killed.db 2>&1 >/dev/null | grep "already: $kept\."
same_as_whole killed.db
echo "a killed sweep goes on to the same results"
