# Models as people save them, and broken ones.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

# Each of these holds the triangle (0.5, 0, 0.25), (2.5, 0, 0.25), (0, 1.5, 0.25).
write_triangles() {
    local corners=('0.5 0 0.25' '2.5 0 0.25' '0 1.5 0.25')
    { printf 'v %s\n' "${corners[@]}" 'nan 9 9' && echo 'f 1 2 3'; } >t.obj
    printf '%s\n' OFF '3 1 0' "${corners[@]}" '3 0 1 2' >t.off
    printf '%s\n' 'solid t' 'facet normal 0 0 1' 'outer loop' "${corners[@]/#/vertex }" \
        endloop endfacet endsolid >t.stl
    printf '%s\n' ply 'format ascii 1.0' 'element vertex 3' 'property float '{x,y,z} \
        'element face 1' 'property list uchar int vertex_indices' end_header \
        "${corners[@]}" '3 0 1 2' >t.ply
}

is_the_triangle() {
    answers '.triangles == 1 and .bounds_min == [0, 0, 0.25] and .bounds_max == [2.5, 1.5, 0.25]' \
        info "$1"
}

test_text_from_any_editor() {
    write_triangles
    local file
    for file in t.obj t.off t.stl t.ply; do
        { printf '\xef\xbb\xbf' && sed 's/$/\r/' $file; } >"windows-$file"
        { printf '\xff\xfe' && iconv -t UTF-16LE $file; } >"notepad-$file"
        { printf '\xfe\xff' && iconv -t UTF-16BE $file; } >"big-endian-$file"
        tr '\n' '\r' <$file | head -c -1 >"old-mac-$file"
        sed 's/ /\t/g; s/.*/  & \n/; /format/!s/\./,/g' $file >"loose-$file"
    done
    for file in *-t.*; do
        is_the_triangle "$file"
    done
}

test_names_in_utf16() {
    write_triangles
    { printf '\xff\xfe' && echo 'o 부품𠀀' | cat - t.obj | iconv -f UTF-8 -t UTF-16LE; } >named.obj
    answers '.name == "부품𠀀"' pick named.obj --ray 1,0.5,1,0,0,-1
    # Half of a surrogate pair in a comment, and an odd byte at the end.
    { printf '\xff\xfe#\0\x40\xd8\n\0' && iconv -t UTF-16LE t.obj && echo; } >malformed.obj
    is_the_triangle malformed.obj
}

test_any_path() {
    write_triangles
    mkdir '내 모델'
    { echo 'mtllib missing.mtl' && echo 'usemtl lost' && cat t.obj; } >'내 모델/부품 100%41.OBJ'
    is_the_triangle '내 모델/부품 100%41.OBJ'
}

test_an_stl_in_capitals() {
    write_triangles
    tr '[:lower:]' '[:upper:]' <t.stl >T.STL
    answers '.name == "T" and .t == 1' pick T.STL --ray 1,0.5,1.25,0,0,-1
}

test_obj_spellings_that_assimp_would_skip() {
    printf '%s\n' 'o my part' 'v .5 0 .25 # first' 'v 2.5 0 0.25 1 0 0 1' $'v 0 1.5 \\' '0.25' \
        'f 1 2 3 # the only one' >t.obj
    is_the_triangle t.obj
    answers '.name == "my part"' pick t.obj --ray 1,0.5,1,0,0,-1
}

test_a_concave_polygon_keeps_its_notch() {
    printf '%s\n' 'v 0 0 0' 'v 4 0 0' 'v 4 4 0' 'v 2 1 0' 'v 0 4 0' 'f 1 2 3 4 5' >m.obj
    answers '.found' pick m.obj --ray 0.5,2,1,0,0,-1
    answers '.found == false' pick m.obj --ray 2,1.5,1,0,0,-1
}

test_a_binary_ply_that_starts_with_a_line_feed() {
    printf '%s\n' ply 'format binary_little_endian 1.0' 'element vertex 1' \
        'property float '{x,y,z} end_header >p.ply
    printf '\n\0\x80\x3f\0\0\0\x40\0\0\x40\x40' >>p.ply
    answers '.points == 1 and (.bounds_min | near([1, 2, 3]))' info p.ply
}

test_what_is_no_model() {
    touch empty.obj
    echo 'Dear reader' | tee notes.txt >notes.obj
    mkdir folder.obj
    mkfifo pipe.obj
    truncate --size 5G huge.stl
    refuses 1 'cannot read missing.obj: No such file' info missing.obj
    refuses 1 'it is empty' info empty.obj
    refuses 1 'not in a format' info notes.txt
    refuses 1 'no geometry' info notes.obj
    refuses 1 'it is a folder' info folder.obj
    refuses 1 'a pipe or a device' info pipe.obj
    refuses 1 'limit of 4 GiB' info huge.stl
}

test_damage_that_assimp_would_pass_over() {
    write_triangles
    sed '2s/2.5/1,000.5/; s/$/\r/' t.obj >thousand.obj
    sed '3s/ 0.25//; 1s/^/\n/' t.obj >short.obj
    sed 's/3 0 1 2/3 0 1 7/' t.off >index.off
    sed '1s/0.5/1e37/' t.obj >far.obj
    refuses 1 'line 2: "1,000.5" is not a number' info thousand.obj
    refuses 1 'line 4: a vertex needs three numbers' info short.obj
    refuses 1 'a vertex that does not exist' info index.off
    refuses 1 'coordinate limit of 1e+36' info far.obj
    attempt info "$models/glTF2/IndexOutOfRange/IndexOutOfRange.gltf"
    [[ $status == 0 ]]
    complained_once 'some geometry may be missing'
}

warns_of_loss() {
    attempt info "$1"
    if [[ $status != 0 ]] || ! complained_once "some geometry may be missing: $2"; then
        fail "$1: wanted a result and the warning \"$2\", got status $status"
    fi
}

test_lost_faces_give_a_warning() {
    write_triangles
    head -n -1 t.stl >open.stl
    warns_of_loss open.stl 'the file ends before its endsolid'
    { cat t.stl && echo 'solid second'; } >second.stl
    warns_of_loss second.stl 'the file ends before its endsolid'
    head -n -3 "$models/IFC/AC14-FZK-Haus.ifc" >open.ifc
    warns_of_loss open.ifc 'the file ends before its ENDSEC'
    sed '2s/3 1/3 2/; $a0' t.off >empty-face.off
    warns_of_loss empty-face.off 'Assimp read 1 of the 2 faces'
    printf 'v %s 0\n' '0 2' '1 4' '3 1' '4 4' '0 2' '0 3' >tangled.obj
    echo 'f 1 2 3 4 5 6' >>tangled.obj
    warns_of_loss tangled.obj 'its polygons gave 2 triangles, not 4'
    warns_of_loss "$models/PLY/issue623.ply" ''
    succeeds info "$models/STL/triangle_with_empty_solid.stl"
}

test_off_indices_under_any_header() {
    write_triangles
    local header
    for header in 'OFF 3 1 0' '3 1 0' $'# 9 9\nOFF\n# 9\n3 1 0' $'nOFF\n3\n3 1 0'; do
        { echo "$header" && tail -n +3 t.off | sed '$s/$/ 255 0 0/'; } >colored.off
        is_the_triangle colored.off
        sed 's/^3 0 1 2/3 0 1 3/' colored.off >index.off
        refuses 1 'a vertex that does not exist' info index.off
    done
    sed 's/^3 0 1 2/3 0 1 3/' t.off >no-extension
    refuses 1 'a vertex that does not exist' info no-extension
}

test_files_cut_short() {
    local file
    for file in PLY/Wuson.ply PLY/cube_binary.ply STL/Spider_binary.stl OFF/Wuson.off; do
        head -c $(($(stat -c %s "$models/$file") * 95 / 100)) "$models/$file" >"cut-${file#*/}"
        refuses 1 'cut short' info "cut-${file#*/}"
    done
    head -c 30 "$models/PLY/cube.ply" >header.ply
    refuses 1 'end_header is missing' info header.ply
    refuses 1 'cut short' info "$models/invalid/OutOfMemory.off"
}

# Without its extension, a damaged file goes to Assimp unchecked.
test_assimp_hangs() {
    head -c 30 "$models/PLY/cube.ply" >endless
    refuses 1 'over 0.2 s' info endless --load-timeout 0.2
}

test_assimp_takes_too_much_memory() {
    printf 'OFF\n120000000 1 0\n' >greedy
    refuses 1 'over 100 MiB' info greedy --load-memory 100
}

test_assimp_aborts() {
    head -c 90000 "$models/PLY/Wuson.ply" >fatal
    refuses 1 'crashed the reader' info fatal
}

test_assimp_runs_out_of_stack() {
    {
        echo '{"asset": {"version": "1.0"}, "scene": "s", "scenes": {"s": {"nodes": ["0"]}}, "nodes": {'
        seq 0 19999 | awk '{ printf "\"%d\": {\"children\": [\"%d\"]},", $1, $1 + 1 }'
        echo '"20000": {}}}'
    } >scene.gltf
    ulimit -s 1024
    refuses 1 'crashed the reader' info scene.gltf
}

test_a_terminal_shows_progress() {
    head -c 30 "$models/PLY/cube.ply" >endless
    script --quiet --command "'$fastpick' info endless --load-timeout 0.7" /dev/null >out </dev/null
    grep -qP '\rReading the model .\r +\rfastpick: cannot read' out
}
