# shellcheck shell=bash
# Shared by the scripts beside it: installs missing Debian packages, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)

# install_packages LIST... installs whatever is missing of scripts/packages/LIST.txt.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu: assuming the libraries in scripts/packages are installed." >&2
        return
    fi
    local list package missing=() as_root=()
    for list in "$@"; do
        while read -r package _; do
            case $package in '' | '#'*) continue ;; esac
            if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
                missing+=("$package")
            fi
        done <"$root/scripts/packages/$list.txt"
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing missing packages: ${missing[*]}" >&2
    if [ "$(id -u)" != 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# install_node_packages installs what tests/browser/package-lock.json lists, if that has changed.
install_node_packages() {
    local folder=$root/tests/browser
    [ "$folder/node_modules/.package-lock.json" -nt "$folder/package-lock.json" ] && return
    command -v npm >/dev/null || install_packages npm
    (cd "$folder" && npm ci --loglevel=error >&2)
}

# build FOLDER [CMAKE OPTION]... configures and builds into FOLDER.
build() {
    local folder=$1
    shift
    echo "Building in $folder; the first time takes a few minutes" >&2
    cmake -S "$root" -B "$folder" -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF \
        --log-level=WARNING "$@" >/dev/null
    cmake --build "$folder" --parallel "$jobs" >&2
}
