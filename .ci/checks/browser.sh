#!/usr/bin/env bash
# The experiment and the report's page work in Chromium, from playing a design to fitting the result.
set -euo pipefail
# shellcheck source=scripts/setup.sh
. "$(dirname "$0")/../../scripts/setup.sh"

install_node_packages
SUBTOWER=$root/build/subtower node --test --test-concurrency=2 tests/browser/*.test.js
