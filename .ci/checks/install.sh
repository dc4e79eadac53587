#!/usr/bin/env bash
# Installs from the .deb and from a clone, uses each installation with the sources gone, and builds
# the example through FetchContent, find_package and pkg-config. The clone is of the last commit.
set -euo pipefail
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CMAKE_BUILD_PARALLEL_LEVEL
CMAKE_BUILD_PARALLEL_LEVEL=$(getconf _NPROCESSORS_ONLN)

fail() {
    echo "$1" >&2
    exit 1
}

quietly() {
    "$@" >"$work/log" 2>&1 || { tail -40 "$work/log" >&2; fail "failed: $*"; }
}

check_example() {
    "$1" "$2" | tail -2 | diff - <(printf '15  FFFT_TT  1DE\nsolved; the fewest moves are 15\n')
}

# use_installation PREFIX writes a small report, and builds the installed example against the installation.
use_installation() (
    prefix=$1
    example=$prefix/share/doc/subtower/examples/toads-and-frogs
    cd "$(mktemp -d -p "$work")"
    quietly "$prefix/bin/subtower" curve --model rn --resamples 0 --out curves
    grep -q '<svg\|<img' curves/*.html
    diff <("$prefix/bin/subtower" run rn) \
        <("$prefix/bin/subtower" run "$prefix/share/subtower/models/rn.json")

    quietly cmake -S "$example" -B found -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build found
    check_example found/toads "$example"

    PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name subtower.pc)")
    export PKG_CONFIG_PATH
    read -ra flags < <(pkg-config --cflags --libs subtower)
    cc -std=c11 -Wall -Wextra -pedantic -Werror "$example/toads.c" "${flags[@]}" -o toads
    LD_LIBRARY_PATH=$(pkg-config --variable=libdir subtower) check_example ./toads "$example"
)

echo "The library's names"
library=$root/build/library/libsubtower.so
diff <(nm -D --defined-only "$library" | awk '{ print $3 }' | sort) \
    <(grep -o 'subtower_[a-z_]*(' "$root/library/include/subtower/subtower.h" | tr -d '(' | sort)
if nm -D --undefined-only "$library" | grep -wE '_?exit|stdout|puts|printf|setlocale|signal'; then
    fail "the library must not print, exit or change the process"
fi

echo "Configuring with libraries missing"
mkdir modules
IFS=: read -ra folders < <(pkg-config --variable=pc_path pkg-config)
find "${folders[@]}" -maxdepth 1 -name '*.pc' -exec ln -sf -t modules {} + 2>/dev/null || true
rm modules/cunit.pc
mv modules/gsl.pc .
configure() {
    PKG_CONFIG_LIBDIR=$work/modules cmake -S "$root" -B bare -DBUILD_TESTING=OFF
}
configure >missing.txt 2>&1 && fail "GSL's absence went unnoticed"
grep -q libgsl-dev missing.txt
mv gsl.pc modules
quietly configure

echo "From the .deb"
quietly cpack --config "$root/build/CPackConfig.cmake" -B package
# dpkg installs under a folder of ours, checking the dependencies against this machine's packages.
# The package's call of ldconfig must leave the machine's own cache alone.
mkdir -p deb dpkg/updates dpkg/info stubs
cp /var/lib/dpkg/status dpkg
ln -s /bin/true stubs/ldconfig
quietly env PATH="$work/stubs:$PATH:/usr/sbin:/sbin" dpkg --instdir="$work/deb" \
    --admindir="$work/dpkg" --log=/dev/null --force-not-root --force-script-chrootless \
    --no-triggers --path-include='*' --install package/*.deb
for package in libgsl libsqlite3 libcairo2 libpangocairo fonts-liberation; do
    dpkg-deb --field package/*.deb Depends | grep -q "$package" || fail "no dependency on $package"
done
use_installation "$work/deb/usr"
quietly deb/usr/bin/subtower demo
grep -q '<svg\|<img' subtower-demo/report.html
share=deb/usr/share
zcat $share/man/man1/subtower.1.gz | groff -man -ww -z 2>&1 | diff - /dev/null
shellcheck $share/bash-completion/completions/subtower
zsh -n $share/zsh/vendor-completions/_subtower
fish --no-execute $share/fish/vendor_completions.d/subtower.fish

# To compile the tree only once more, the build that FetchContent makes is also the one installed.
echo "From a clone"
cp -r "$root/examples/toads-and-frogs" example
quietly cmake -S example -B fetched -DSUBTOWER_GIT="file://$root" \
    -DSUBTOWER_GIT_TAG="$(git -C "$root" rev-parse HEAD)" -DSUBTOWER_INSTALL=ON
quietly cmake --build fetched
check_example fetched/toads example
grep -qx 'CMAKE_BUILD_TYPE:STRING=' fetched/CMakeCache.txt || fail "a build type was forced"
test ! -e fetched/_deps/subtower-build/tests || fail "a subproject built its tests"
quietly cmake --install fetched --prefix installed
rm -rf fetched example
mv installed moved
use_installation "$work/moved"
echo "Both installations work"
