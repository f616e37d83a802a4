# shellcheck shell=bash
# Sourced by the scripts that build: the packages that Evocade needs, and how to get them.

OPEN_MPI_PACKAGES=(openmpi-bin libopenmpi-dev)
PACKAGES_BUT_MPI=(gcc libc6-dev make cmake pkg-config libhdf5-dev libcjson-dev libncurses-dev)
BUILD_PACKAGES=("${PACKAGES_BUT_MPI[@]}")
# An MPI that the user already has is kept. Debian's mpicc can be installed without its mpi.h.
mpicc=$(command -v "${MPI_HOME:+$MPI_HOME/bin/}mpicc") || true
if [[ ! $mpicc || $mpicc -ef /usr/bin/mpicc.openmpi ]]; then
    BUILD_PACKAGES+=("${OPEN_MPI_PACKAGES[@]}")
elif [[ $mpicc -ef /usr/bin/mpicc.mpich ]]; then
    BUILD_PACKAGES+=(libmpich-dev)
fi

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
