# shellcheck shell=bash
# How local.sh starts its ranks, in the same way under Open MPI 4.1, Open MPI 5 and MPICH.

# Each MPI ignores the variables of the others. One machine needs no ssh and no fast network.
export OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader HYDRA_LAUNCHER=fork
# A container's user is often root.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# EVOCADE_RANKS may exceed the cores.
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
# Exit status 75 is no failure, so Open MPI 4.1 should not report it as one. Version 5 always does.
export OMPI_MCA_orte_execute_quiet=1

# Counts the physical cores among the CPUs that this process may use.
physical_cores() {
    local ranges range cpu cores
    ranges=$(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status 2>/dev/null) || true
    cores=$(
        for range in ${ranges//,/ }; do
            for ((cpu = ${range%-*}; cpu <= ${range#*-}; cpu++)); do
                cat "/sys/devices/system/cpu/cpu$cpu/topology/thread_siblings_list" 2>/dev/null || true
            done
        done | sort -u | wc -l
    )
    if ((cores)); then
        echo "$cores"
    else # macOS, or a container that hides the topology
        sysctl -n hw.physicalcpu 2>/dev/null || nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
    fi
}

# find_mpirun PROGRAM JOBS_FOLDER: CMake records the mpirun of the program's MPI beside the program
# in a build, and beside the job scripts in an installed tree.
find_mpirun() {
    local folder mpirun
    for folder in "$2" "${1%/*}" "${1%/*}/../share/evocade/jobs"; do
        if [[ -f $folder/mpirun.txt ]] && read -r mpirun <"$folder/mpirun.txt" && [[ -x $mpirun ]]; then
            echo "$mpirun"
            return
        fi
    done
    command -v mpirun
}

# choose_launcher PROGRAM JOBS_FOLDER: sets `launcher` to the words that go before the program.
choose_launcher() {
    local mpirun ranks=${EVOCADE_RANKS:-$(physical_cores)}
    [[ $ranks =~ ^[1-9][0-9]*$ ]] || die "$BAD_INPUT" "EVOCADE_RANKS is \"$ranks\", but must be 1 or more"
    mpirun=$(find_mpirun "$@") || die 1 "there is no mpirun: put the one of your MPI on the PATH"
    # Open MPI 4.1 puts its own folder first on the ranks' PATH, where /usr/bin would hide the
    # python of a virtual environment. The inner shell restores the PATH.
    # shellcheck disable=SC2016,SC2034
    launcher=("$mpirun" --bind-to none -n "$ranks" /bin/sh -c 'PATH=$0 exec "$@"' "$PATH")
}
