# The manual, as installed.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

test_links_survive_the_install() {
    DESTDIR=$PWD/root cmake --install "${fastpick%/bin/*}" --component manual >out 2>err
    local page target count=0
    while IFS=: read -r page target; do
        target=${target#']('}
        [[ -e ${page%/*}/$target ]] || fail "$page links to $target"
        count=$((count + 1))
    done < <(grep -roP --include='*.md' '\]\([^):#]+(?=[)#])' root)
    ((count > 0))
}
