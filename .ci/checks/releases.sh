#!/usr/bin/env bash
# Each release's stores, flags, output keys, manifests and C header still work.
set -euo pipefail
. .ci/shared.sh
needs_shared releases/check.py

python3 ../shared/releases/check.py .
