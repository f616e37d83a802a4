# shellcheck shell=bash
# shellcheck disable=SC2154 # sweep.sbatch and variants.sh set the variables
# The runs of a sweep. Each is a line "FOLDER SEED VARIANT". Once a run has finished, the file
# .finished in its folder says with which configuration and variant.

list_runs() {
    local variant seed
    for variant in "${!variants[@]}"; do
        for ((seed = 1; seed <= seeds; seed++)); do
            printf '%s\n' "${names[variant]}-seed$seed $seed ${variants[variant]}"
        done
    done
}

# existing_seed NAME: prints the seed of one run that this variant already has, or else 1.
existing_seed() {
    local folder seed
    for folder in "$out/$1"-seed*; do
        seed=${folder#"$out/$1"-seed}
        if [[ $seed =~ ^[0-9]+$ && -f $folder/config.json ]]; then echo "$seed" && return; fi
    done
    echo 1
}

# is_finished FOLDER SETTINGS: without a record of its settings, a result counts unless the
# configuration is newer.
is_finished() {
    local recorded
    [[ -f $1/result.json ]] || return 1
    if [[ -f $1/.finished ]]; then
        read -r recorded <"$1/.finished" && [[ $recorded == "$2" ]]
    else
        [[ ! $config -nt $1/result.json ]]
    fi
}

# Filters lines of runs.
only_unfinished() {
    local checksum folder seed variant
    checksum=$(cksum <"$config")
    while read -r folder seed variant; do
        is_finished "$out/$folder" "$checksum $variant" || printf '%s\n' "$folder $seed $variant"
    done
}

# train_runs LINES: trains in turn the submission's runs that this sed address selects. A run that
# fails does not keep the others from running.
train_runs() {
    local runs run folder seed variant status=0
    use_copied_config
    runs=$(sed -n "$1p" "$submission/runs" | only_unfinished)
    [[ $runs ]] || return 0
    mapfile -t runs <<<"$runs"
    for run in "${runs[@]}"; do
        read -r folder seed variant <<<"$run"
        split_options "$variant"
        if supervise "$config" "$out/$folder" ${options[@]+"${options[@]}"} --set "seed=$seed"; then
            printf '%s\n' "$(cksum <"$config") $variant" >"$out/$folder/.finished"
        else
            status=$?
            say "the run in $out/$folder failed"
        fi
    done
    return $status
}
