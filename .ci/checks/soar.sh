#!/usr/bin/env bash
# The conformance and bad-input suites, judged by their own scripts.
set -euo pipefail
. .ci/shared.sh
needs_shared soar/conformance/check.py soar/bad-input/check.py

python3 ../shared/soar/conformance/check.py -- build/subtower exec
python3 ../shared/soar/conformance/check.py --cases ../shared/soar/corrections -- build/subtower exec
python3 ../shared/soar/bad-input/check.py -- build/subtower exec
