#!/usr/bin/env bash
# A report compiles with pdflatex, and converts to Word.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -B tests/report/check_formats.py build/subtower "$scratch"
