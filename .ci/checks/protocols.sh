#!/usr/bin/env bash
# Real logs give their expected protocols, real studies come back unchanged from every form, and
# pandas and R read the store's views.
set -euo pipefail
. .ci/shared.sh
needs_shared human/hanoi-gupta2024.csv human/london-zhang2023.csv human/formats/{pebl-toh,expfactory-london}{,.expected}.csv
subtower=$PWD/build/subtower
human=$PWD/../shared/human
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# gives FILE EXPECTED: importing the one and exporting gives the other. Leaves study.db.
gives() {
    rm -f study.db
    "$subtower" import "$1" --db study.db >/dev/null 2>notes || { cat notes; return 1; }
    "$subtower" export --db study.db | cmp - "$2"
    echo "ok: $(basename "$1") gives $(basename "$2")"
}

for expected in "$human"/formats/*.expected.csv; do
    gives "${expected%.expected.csv}.csv" "$expected"
done
for study in "$human"/london-zhang2023.csv "$human"/hanoi-gupta2024.csv; do
    gives "$study" "$study"
    "$subtower" export --db study.db --json >study.json
    gives study.json "$study"
done
"$subtower" check --db study.db

# The Hanoi study again, as pandas writes a workbook and as R writes for a European spreadsheet.
/usr/bin/python3 - "$study" <<'PYTHON'
import sqlite3
import sys

import pandas

study = pandas.read_csv(sys.argv[1])
moves = pandas.read_sql("SELECT * FROM moves", sqlite3.connect("study.db"))
pandas.testing.assert_frame_equal(moves[study.columns].astype(study.dtypes), study)
study.to_excel("study.xlsx")
PYTHON
Rscript - "$study" <<'R'
study <- read.csv(commandArgs(trailingOnly = TRUE))
moves <- DBI::dbReadTable(DBI::dbConnect(RSQLite::SQLite(), "study.db"), "moves")
moves$disk <- as.integer(moves$disk)
stopifnot(isTRUE(all.equal(moves[names(study)], study)))
names(study)[names(study) == "time_ms"] <- "time_s"
study$time_s <- study$time_s / 1000
set.seed(1989)
write.csv2(study[sample(nrow(study)), ], "european.csv")
R
gives study.xlsx "$study"
gives european.csv "$study"
