#!/usr/bin/env bash
# The README's table of fits is what the program gives today.
set -euo pipefail
. .ci/shared.sh
needs_shared human/hanoi-gupta2024.csv human/london-zhang2023.csv

python3 scripts/headlines.py build/subtower ../shared/human/{hanoi-gupta2024,london-zhang2023}.csv |
    diff <(sed -n '/^| Predictor/,/^$/ { /^|/p }' README.md) -
