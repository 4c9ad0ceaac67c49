# --clip and fastpick section, on boxes.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

# A block of 8 by 4 by 6 with a cavity of 2 by 2 by 2, and an open sheet beside it.
write_block() {
    {
        echo 'o <a&b>'
        box '0 0 0' '8 4 6'
        box '1 1 1' '3 3 3' inward
        printf '%s\n' 'o sheet' 'v 10 0 0' 'v 10 4 0' 'v 10 4 6' 'v 10 0 6' 'f -4 -3 -2 -1'
    } >block.obj
}

# The signed area and the bounds of each closed contour of s.svg, by the shoelace formula.
contours() {
    grep -oE 'M[^MZ"]*Z' s.svg | tr MLZ '   ' | awk '{
        area = 0; left = right = $1; top = bottom = $2
        for (i = 1; i < NF; i += 2) {
            j = i + 2 < NF ? i + 2 : 1
            area += ($j * $(i + 1) - $i * $(j + 1)) / 2
            if ($i < left) left = $i; if ($i > right) right = $i
            if ($(i + 1) < top) top = $(i + 1); if ($(i + 1) > bottom) bottom = $(i + 1)
        }
        printf "%g in %g..%g %g..%g\n", area, left, right, top, bottom }' | sort | paste -sd ';'
}

draws() {
    [[ $(contours) == "$1" ]] || fail "the contours are $(contours), not $1"
}

test_a_cap_closes_a_solid_but_not_its_cavity() {
    write_block
    local top_off=(pick block.obj --clip '0,-1,0,2')
    answers '.on_cap and .clip_plane == 0 and .triangle == null and .t == 7 and .normal == [0, 1, 0]' \
        "${top_off[@]}" --ray 5,9,2,0,-1,0
    answers '.on_cap == false and .t == 8 and .triangle >= 12' "${top_off[@]}" --ray 2,9,2.5,0,-1,0
    answers '.t == 9 and .front_face == false' "${top_off[@]}" --ray 5,9,2,0,-1,0 --no-caps
    answers 'has("on_cap") | not' pick block.obj --ray 5,9,2,0,-1,0
}

test_every_plane_cuts() {
    write_block
    printf '%s\n' 20,1.5,2,-1,0,0 5,9,2,0,-1,0 7,9,2,0,-1,0 >rays
    local planes=(--clip '0,-10,0,20' --clip '6,0,0,-1,0,0')
    table_has 'map([.clip_plane, .t]) == [[1, 14], [0, 7], [null, null]]' pick block.obj --rays rays "${planes[@]}"
    table_has '(map(.position[0]) | near([6, 3, 1, 0])) and map(.front_face) == [true, false, true, false]' \
        pick block.obj --ray 20,1.5,2,-1,0,0 --all "${planes[@]}"
    succeeds pick block.obj --rays rays "${planes[@]}"
    grep -qF '",0,,true,1,6,1.5,2,1,0,0,true,14,14' out
    succeeds pick block.obj --clip=0,1,0,{1..64}
    refuses 2 'limit of 64' pick block.obj --clip=0,1,0,{1..65}
}

test_caps_are_hatched() {
    write_block
    # 5 pixels a unit: the block covers 48 square units, and its cavity 4.
    answers '.hits == 1200 and .cap_hits == 1100' render block.obj -o p.png --clip 0,-1,0,2 \
        --size 100x100 --eye 4,10,3 --target 4,0,3 --fov 90 --ortho
    [[ $("$pixel_reader" p.png 60 51) != "$("$pixel_reader" p.png 60 54)" ]]
    shows p.png 63 48 "$("$pixel_reader" p.png 60 51)"
}

test_a_plan_has_its_hole_and_its_open_contour() {
    write_block
    answers '.objects == 2 and .closed_contours == 2 and .open_contours == 1 and .width == 10 and
             .height == 6 and .scale == 20 and .page_origin == [0, 2, 0] and .page_x == [1, 0, 0] and
             .page_y == [0, 0, 1]' section block.obj -o s.svg
    draws '-4 in 1..3 1..3;48 in 0..8 0..6'
    grep -qF '<title>&lt;a&amp;b&gt;</title>' s.svg
    grep -qE '<path d="M[^"]*ZM[^"]*Z"/>' s.svg
    grep -qE '<path fill="none" d="M10 [06](L10 3)?L10 [06]"/>' s.svg
    grep -qF 'width="210mm" height="130mm" viewBox="-0.25 -0.25 10.5 6.5"' s.svg
    succeeds section block.obj -o s.svg --scale 10
    grep -qF 'width="110mm" height="70mm" viewBox="-0.5 -0.5 11 7"' s.svg
}

test_up_is_at_the_top_of_an_elevation() {
    write_block
    succeeds section block.obj -o s.svg --plane x=2
    draws '-4 in -3..-1 -3..-1;24 in -6..0 -4..0'
    succeeds section block.obj -o s.svg --plane 0,-1,0,2 --up 0,0,1
    draws '-4 in 1..3 -3..-1;48 in 0..8 -6..0'
    succeeds section block.obj -o s.svg --plane Z=5 --up 0,0,1
    draws '32 in 0..8 -4..0'
    # The plane rises by 4 over 3, so the cut is 5 long.
    answers '[.width, .height] | near([6, 5])' section block.obj -o s.svg --plane 4,0,0,4,-3,0
    answers '(.width | near(5)) and .closed_contours == 1 and .open_contours == 1' \
        section block.obj -o s.svg --plane y=2 --clip -1,0,0,5
}

# Four walls around a square of 10, each of which stops short of the next by the given gap.
write_walls() {
    awk -v gap="$1" 'BEGIN {
        split("0 0 10 10 0", x); split("0 10 10 0 0", z)
        for (i = 1; i <= 4; i++) {
            u = x[i + 1] - (x[i + 1] - x[i]) * gap / 10; v = z[i + 1] - (z[i + 1] - z[i]) * gap / 10
            print "v", x[i], 0, z[i] "\nv", u, 0, v "\nv", u, 1, v "\nv", x[i], 1, z[i] "\nf -4 -3 -2 -1"
        } }' >walls.obj
}

test_a_crack_is_bridged_and_a_gap_is_not() {
    write_walls 0.004
    answers '.closed_contours == 1 and .open_contours == 0' section walls.obj -o s.svg
    draws '100 in 0..10 0..10'
    write_walls 0.02
    answers '.closed_contours == 0 and .open_contours == 4' section walls.obj -o s.svg
}

# paint NAME...: gives each face of the OBJ that it reads the next of those materials.
paint() {
    printf 'newmtl %s\n' "$@" >paints.mtl
    echo 'mtllib paints.mtl'
    awk -v names="$*" 'BEGIN { split(names, name) } /^f/ { print "usemtl", name[++n] } 1'
}

test_a_solid_of_several_materials_is_filled() {
    { echo 'o block' && box '0 0 0' '8 4 6'; } | paint a b c d e f >sides.obj
    answers '.objects == 1 and .closed_contours == 1 and .open_contours == 0' section sides.obj -o s.svg
    draws '48 in 0..8 0..6'
    { echo 'o block' && box '0 0 0' '8 4 6' && box '1 1 1' '3 3 3' inward; } |
        paint a a a a a a b b b b b b >lined.obj
    answers '.objects == 1 and .closed_contours == 2' section lined.obj -o s.svg
    grep -qE '<path d="M[^"]*ZM[^"]*Z"/>' s.svg
    { echo 'o window' && box '0 0 0' '8 4 6' && box '8 0 0' '9 4 6'; } |
        paint a a a a a a b b b b b b >two.obj
    answers '.objects == 2 and .closed_contours == 2' section two.obj -o s.svg
    # Each of the engine's two pistons is a glTF mesh of two primitives.
    answers '.open_contours == 0' section "$engine" -o s.svg --plane z=0
}

test_a_plane_that_cuts_nothing_is_a_warning() {
    attempt section plates.obj -o s.svg --plane z=7 --json
    complained_once 'cuts nothing'
    holds '.objects == 0'
    grep -qxF '</svg>' s.svg
}

test_a_drawing_is_written_as_safely_as_a_picture() {
    echo old >s.svg
    refuses 2 'must end in .svg' section plates.obj -o s.png
    ln -s plates.obj link.svg
    refuses 2 'would overwrite the model' section plates.obj -o link.svg
    refuses 1 'cannot write no/s.svg' section missing.obj -o no/s.svg
    write_gltf "{\"mesh\": 0, \"name\": \"$(printf '%2000s' long)\"}"
    (
        ulimit -f 1 # as if the disk filled up after 1 KiB
        refuses 1 'cannot write s.svg' section scene.gltf -o s.svg
    )
    [[ $(<s.svg) == old ]]
    "$fastpick" section plates.obj -o /dev/stdout | cat >piped
    [[ $(tail -n 1 piped) == '</svg>' ]]
}

test_a_section_is_precise_at_sites_far_apart() {
    write_two_sites
    answers '.open_contours == 2 and .page_origin == [-4000000, 5400000.375, 100]' \
        section scene.gltf -o s.svg --plane 0,-1,0,5400000.375 --up 0,0,1
    grep -qE '[ML]0.625 0[L"]' s.svg
    grep -qE '[ML]10000000.625 0[L"]' s.svg
}
