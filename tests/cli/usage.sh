# The command line.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

test_help_and_version() {
    succeeds --version
    grep -qxE 'fastpick [0-9]+\.[0-9]+\.[0-9]+' out
    succeeds render --help
    [[ $(<out) == *--mode* && $(<out) != *--pixel* ]]
}

test_the_manual_has_every_flag() {
    succeeds --help
    local flag flags
    flags=$(grep -oE -- '--[a-z-]+' out)
    for flag in $flags; do
        grep -qF -- "$flag" "${BASH_SOURCE[0]%/*}/../../docs/command.md" || fail "no $flag"
    done
}

test_values_as_people_type_them() {
    local size
    for size in 20x10 20X10 '20 x 10' 20,10 20×10; do
        answers '.rays == 200' render plates.obj --output=p.png --size "$size"
    done
    answers '.t == 5' --ray ' 0, 0, +5  0 0 -1e0' pick plates.obj
    answers '.ray_direction | near([0, 0, -1])' pick plates.obj --up Z --orbit 0,90 --ortho
    answers '.ray_direction | near([-1, 0, 0])' pick plates.obj --up x --orbit 0,90 --ortho
    mv plates.obj ./-p.obj
    succeeds info -- -p.obj
}

test_mistakes_are_named() {
    refuses 2 'name a command'
    refuses 2 '"draw" is not a command' draw plates.obj
    refuses 2 'needs a model' pick
    refuses 2 'one argument too many' pick my plates.obj
    refuses 2 'no flag --pixl' pick plates.obj --pixl 1,1
    refuses 2 '--pixel needs two whole numbers' pick plates.obj --pixel
    refuses 2 '--json takes no value' pick plates.obj --json=1
    refuses 2 'info does not take --size' info plates.obj --size 1x1
    refuses 2 'add -o' render plates.obj
    refuses 2 'outside --size 640x480' pick plates.obj --pixel 640,0
    refuses 2 '--ray and --pixel' pick plates.obj --pixel 1,1 --ray 0,0,1,0,0,-1
    refuses 2 '--eye and --orbit' pick plates.obj --orbit 1,1 --eye 0,0,1
    refuses 2 '--ray and --rays' pick plates.obj --rays - --ray 0,0,1,0,0,-1
    refuses 2 '--rays and --size' pick plates.obj --rays - --size 1x1
    refuses 2 'closest needs --point' closest plates.obj
    refuses 2 '--point and --points' closest plates.obj --points - --point 0,0,0
    refuses 2 'add -o FILE.svg' section plates.obj
    refuses 2 'add --plane' section plates.obj -o s.svg --clip 0,1,0,0
}

test_a_repeated_question_gets_the_last_answer_and_a_warning() {
    attempt pick plates.obj --ray 0,0,5,0,0,-1 --ray 0,0,7,0,0,-1 --json
    complained_once 'only the last --ray is answered; for many use --rays'
    holds '.t == 7'
    attempt pick plates.obj --pixel 0,0 --pixel 320,240 --json
    complained_once '--rays'
    holds '.found'
}

test_bad_values_are_refused_before_the_model_is_read() {
    local bad
    for bad in --size={0x1,640,640x480x3,4294967297x1,99999999999999999999x1} \
        --pixel={-1\,0,1.5,1.5\,2,} --ray={0\,0\,1\,0\,0\,0,0\,0\,nan\,0\,0\,1,0\,0\,1} \
        --eye={1e39\,0\,0,0\,5\,1\,5,1.2.3\,4} --up={0\,0\,0,w,xy,} --fov={0,180} --zoom=0 --orbit=0,91 \
        --threads={0,1025} --mode=shiny --load-timeout=0 --load-memory=-1 \
        --clip={0\,0\,0\,1,0\,1\,0,1e-30\,0\,0\,1e30} --plane={w=1,z=} --scale=0 --max-distance=-1; do
        refuses 2 "${bad%%=*} needs" pick missing.obj "$bad"
    done
}

test_a_result_that_cannot_be_written_is_a_failure() {
    status=0
    "$fastpick" info plates.obj >/dev/full 2>err || status=$?
    [[ $status == 1 ]]
    complained_once 'cannot write the result'
}
