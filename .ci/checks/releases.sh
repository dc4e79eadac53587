#!/usr/bin/env bash
# Each release's stores, flags, output keys, manifests and C header still work.
# The accepted keys appear only for a curve that fails to converge or has an undefined parameter.
# They still do, but the corrected fits of the release's store no longer have those faults.
set -euo pipefail
. .ci/shared.sh
needs_shared releases/check.py

python3 ../shared/releases/check.py . --accept .ci/checks/releases.accepted
