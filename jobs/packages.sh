# shellcheck shell=bash
# Sourced by the scripts that build: the packages that Evocade needs, and how to get them.

# shellcheck disable=SC2034 # used by the scripts that source this
BUILD_PACKAGES=(gcc libc6-dev make cmake pkg-config openmpi-bin libopenmpi-dev libhdf5-dev
    libcjson-dev libncurses-dev)

# Installs those of the Debian packages that are missing. Where it cannot, it only names them.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. The build needs what they call:"
        echo "  $*"
        echo "With Homebrew: brew install cmake open-mpi hdf5 cjson"
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    if ! "${as_root[@]}" true; then
        echo "That needs root, so going on without them. See \"Building without root\" in docs/clusters.md."
        return
    fi
    "${as_root[@]}" apt-get update -qq
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}"
} >&2

# Shows a command's output only if it fails.
quietly() {
    local log
    log=$("$@" 2>&1) && return
    echo "$log" >&2
    return 1
}
