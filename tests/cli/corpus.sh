# Every file among Assimp's test models, be it a model or not.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

test_each_gives_a_result_or_one_line() {
    local file results=0
    # Some of Assimp's readers leak, AMF's for one. The other suites would catch a scene that we
    # failed to release. A trace may end at C++'s allocator, which our C never calls.
    printf 'leak:%s\n' libassimp.so 'operator new' >leaks
    export LSAN_OPTIONS=suppressions=$PWD/leaks:print_suppressions=0
    while IFS= read -r -d '' file; do
        attempt info "$file" --json --threads 1 --load-timeout 20 --load-memory 2000
        if [[ $status == 0 ]] && { [[ ! -s err ]] || complained_once 'warning: '; }; then
            cat out >>results
            results=$((results + 1))
        elif [[ $status != 1 || -s out ]] || ! complained_once "$file: "; then
            fail "$file: status $status"
        elif [[ $(<err) == *'crashed the reader'* || $(<err) == *'takes over'* ]]; then
            fail "$file: only the guard stopped it"
        fi
    done < <(find "$models" -type f -print0)
    ((results >= 330)) || fail "only $results files were read"
    [[ $(jq 'select(.objects > 0) | 1' results | wc -l) == "$results" ]]
}
