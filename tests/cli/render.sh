# fastpick render.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

# In this view the base fills pixels 10 to 29, and the lid lies over its top right 5 by 5.
from_above=(render plates.obj -o p.png --size 40x40 --eye '0,0,2' --target '0,0,0' --fov 90 --ortho)
background='28 31 38'

test_objects_have_colours_of_their_own() {
    answers '.rays == 1600 and .hits == 400 and .rays_per_second > 0' "${from_above[@]}"
    local base lid
    base=$("$pixel_reader" p.png 10 29)
    lid=$("$pixel_reader" p.png 25 14)
    [[ $base != "$lid" && $base != "$background" && $lid != "$background" ]]
    shows p.png 24 14 "$base"
    shows p.png 29 10 "$lid"
    shows p.png 9 29 "$background"
}

test_normals() {
    succeeds "${from_above[@]}" --mode normals
    shows p.png 20 20 '128 128 255'
}

test_depth_goes_from_white_to_grey() {
    answers '.nearest == 1 and .farthest == 2' "${from_above[@]}" --mode depth
    shows p.png 27 12 '255 255 255'
    shows p.png 12 27 '64 64 64'
    shows p.png 0 0 "$background"
}

test_cost_is_highest_where_objects_overlap() {
    answers '.highest_cost > 1 and .hits == 400' "${from_above[@]}" --mode cost
    [[ $("$pixel_reader" p.png 27 12) == "$("$pixel_reader" p.png 28 11)" ]]
    [[ $("$pixel_reader" p.png 27 12) != "$("$pixel_reader" p.png 0 0)" ]]
}

test_a_picture_of_many_batches_has_every_pixel() {
    answers '.hits == 40000' "${from_above[@]}" --size 400x400 --mode depth
    shows p.png 299 299 '64 64 64'
    shows p.png 300 299 "$background"
    shows p.png 399 399 "$background"
}

test_every_isa_and_thread_count_gives_the_same_picture() {
    answers '.hits > .rays / 10' render "$engine" -o best.png --size 96x64 --threads 3
    FASTPICK_ISA=portable succeeds render "$engine" -o plain.png --size 96x64 --threads 1
    cmp best.png plain.png
}

test_a_failure_keeps_the_old_picture() {
    echo old >p.png
    refuses 1 'No such file' render missing.obj -o p.png
    refuses 2 'from 1 to 16384' render plates.obj -o p.png --size 16385x1
    (
        ulimit -f 1 # as if the disk filled up after 1 KiB
        refuses 1 'cannot write p.png' render plates.obj -o p.png --size 400x400
    )
    [[ $(cat p.png) == old && $(find . -type f | wc -l) == 4 ]]
}

test_a_bad_output_is_found_before_the_model_is_read() {
    refuses 1 'cannot write no/p.png' render missing.obj -o no/p.png
    mkdir folder.png
    refuses 1 'it is a folder' render missing.obj -o folder.png
}

test_the_model_is_never_overwritten() {
    cp plates.obj model
    ln -s model soft.png
    ln model hard.png
    local name
    for name in model ./model "$PWD/model" soft.png hard.png; do
        refuses 2 'would overwrite the model' render model -o "$name"
    done
    refuses 2 'would overwrite the model' render soft.png -o ./soft.png
    cmp model plates.obj
}

test_a_picture_is_named_png_or_is_a_stream() {
    local name
    for name in - '' picture p.jpg p.png.obj; do
        refuses 2 'must end in .png' render plates.obj -o "$name"
        [[ ! -e $name ]]
    done
    succeeds "${from_above[@]}" -o /dev/null
    succeeds "${from_above[@]}" -o /dev/stdout
    shows out 0 0 "$background"
    "$fastpick" "${from_above[@]}" -o /dev/stdout | cat >piped
    shows piped 0 0 "$background"
}

test_a_link_is_followed_and_permissions_stay() {
    echo old >'그림 1.PNG'
    chmod 600 '그림 1.PNG'
    ln -s '그림 1.PNG' p.png
    succeeds "${from_above[@]}"
    [[ -L p.png && $(stat -c %a '그림 1.PNG') == 600 ]]
    shows '그림 1.PNG' 0 0 "$background"
}

test_links_lead_to_a_picture_that_is_yet_to_be_made() {
    mkdir shots
    ln -s "$PWD/shots/latest.png" p.png
    ln -s new.png shots/latest.png
    succeeds "${from_above[@]}"
    [[ -L p.png && -L shots/latest.png ]]
    shows shots/new.png 0 0 "$background"
}

test_a_link_that_leads_nowhere_stays() {
    ln -s loop.png loop.png
    ln -s no/p.png lost.png
    refuses 1 'symbolic links' render plates.obj -o loop.png
    refuses 1 'No such file' render plates.obj -o lost.png
    [[ -L loop.png && -L lost.png ]]
}
