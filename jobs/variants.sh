# shellcheck shell=bash
# Reads a sweep's file of variants.

# Sets `options` to a line's words. xargs reads quotes as a shell does, but runs nothing in them.
split_options() {
    local words
    options=()
    [[ ${1,,} != default ]] || return 0
    words=$(xargs printf '%s\n' <<<"$1") || return 1
    mapfile -t options <<<"$words"
    set -- "${options[@]}"
    while (($#)); do
        if [[ $1 == --set && $# -gt 1 ]]; then shift; elif [[ $1 != --set=* ]]; then return 1; fi
        [[ ${1#--set=} != seed=* ]] || return 1
        shift
    done
}

# A variant's folders are named for its settings, so that lines can be added and moved later.
name_of_options() {
    local name=default
    if ((${#options[@]})); then
        name=$(printf '%s\n' "${options[@]}" | sed -e '/^--set$/d' -e 's/^--set=//' | paste -sd, |
            LC_ALL=C tr -cs 'A-Za-z0-9.,=+\n-' _)
    fi
    if ((${#name} > 150)); then name=${name:0:140}-$(cksum <<<"$name" | cut -d' ' -f1); fi
    echo "$name"
}

# read_variants FILE: sets `variants` to its lines, and `names` to their folders' names.
# It takes a BOM, no-break spaces and any line ending.
read_variants() {
    local variants_file=$1 line number=0 name
    local -A line_of
    variants=() names=()
    [[ -f $variants_file ]] || die "$BAD_INPUT" "there is no file of variants at $variants_file"
    while read -r line || [[ $line ]]; do
        number=$((number + 1))
        [[ $line ]] || continue
        split_options "$line" || die "$BAD_INPUT" "$variants_file, line $number is" \
            "\"${line//[[:cntrl:]]/?}\", but must be 'default', or --set KEY=VALUE options for any keys but the seed"
        name=$(name_of_options)
        [[ ! ${line_of[$name]-} ]] ||
            die "$BAD_INPUT" "$variants_file, line $number has the same folder as line ${line_of[$name]}"
        line_of[$name]=$number variants+=("$line") names+=("$name")
    done < <(LC_ALL=C sed -E -e $'1s/^\xef\xbb\xbf//' -e $'s/\xc2\xa0/ /g' -e 's/\r$//' -e 's/\r/\n/g' \
        -- "$variants_file" | sed -E 's/(^|[[:space:]])#.*//')
    ((${#variants[@]})) || die "$BAD_INPUT" "$variants_file has no variants"
}
