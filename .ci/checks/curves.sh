#!/usr/bin/env bash
# Holds learning curves' verdicts and intervals to their error rates, and the mixed model to nlme.
set -euo pipefail

build/tests/curves/curve_rates 60 6
python3 -B tests/curves/compare_nlme.py build/subtower
