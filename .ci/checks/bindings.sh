#!/usr/bin/env bash
# Installs the Python and R packages outside the checkout, from a built package and from a clone of
# the last commit, against an installed library, and runs their worked examples.
set -euo pipefail
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

quietly() {
    "$@" >log 2>&1 || { tail -40 log >&2; echo "failed: $*" >&2; exit 1; }
}

quietly cmake --install "$root/build" --prefix "$work/prefix"
PATH=$work/prefix/bin:$PATH
PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name subtower.pc)")
export PKG_CONFIG_PATH
cp -r "$root/bindings" .

pip() {
    quietly /usr/bin/python3 -m pip "$1" --no-index --no-deps --no-build-isolation "${@:2}"
}
pip wheel --wheel-dir wheels ./bindings/python
pip install --target python-built wheels/*.whl
pip install --target python-cloned "git+file://$root#subdirectory=bindings/python"
test -e python-built/subtower/py.typed
PYTHONPATH=python-built quietly /usr/bin/python3 bindings/python/tests/test_example.py
PYTHONPATH=python-cloned quietly /usr/bin/python3 bindings/python/tests/test_example.py \
    Study.test_scipy_finds_what_estimate_finds
echo "The Python package works"

# R CMD check installs the built package and runs the example. It looks for cycles of dependencies
# in these four repositories, so an empty folder stands for each.
mkdir -p empty/src/contrib
touch empty/src/contrib/PACKAGES
empty="'file://$work/empty'"
echo "options(repos = c(CRAN = $empty, BioCsoft = $empty, BioCann = $empty, BioCexp = $empty))" >profile.R
export R_PROFILE_USER=$work/profile.R
quietly R CMD build bindings/r
quietly R CMD check --no-manual subtower_*.tar.gz
if grep -E -A8 'ERROR|WARNING' subtower.Rcheck/00check.log; then
    exit 1
fi
mkdir r-cloned
quietly git clone "file://$root" --depth 1 clone
quietly R CMD INSTALL --library=r-cloned clone/bindings/r
R_LIBS=$work/r-cloned quietly Rscript -e 'library(subtower); example(fit_models)'
echo "The R package works"
