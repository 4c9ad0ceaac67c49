# Files that are broken or are no models, and those that Assimp cannot survive.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

test_formats_that_assimp_lacks_are_named() {
    printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 9\n' 0 | tee lfs.stl >lfs.glb
    printf '\n<!DOCTYPE html>\n<html>\n' >page.obj
    printf '%s\n' 'ISO-10303-21;' 'HEADER;' "FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));" 'ENDSEC;' >part.step
    echo '#usda 1.0' >stage.usda
    printf '\x28\xb5\x2f\xfd' >packed.blend
    printf 'BLENDER-v405' >new.blend
    gzip --keep plates.obj
    refuses 1 'it is a Git LFS pointer' info lfs.stl
    refuses 1 'it is a Git LFS pointer' info lfs.glb
    refuses 1 'it is a web page' info page.obj
    refuses 1 'it is a STEP file' info part.step
    refuses 1 'it is a USD file' info stage.usda
    refuses 1 'Blender 3 or later' info packed.blend
    refuses 1 'it is from Blender 4' info new.blend
    refuses 1 'it is a gzip archive' info plates.obj.gz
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

test_lost_faces_give_a_warning() {
    write_triangles
    head -n -1 t.stl >open.stl
    warns_of_loss open.stl 'the file ends before its endsolid'
    { cat t.stl && echo 'solid second'; } >second.stl
    warns_of_loss second.stl 'the file ends before its endsolid'
    head -n -3 "$models/IFC/AC14-FZK-Haus.ifc" >open.ifc
    warns_of_loss open.ifc 'the file ends before its ENDSEC'
    sed '6a vertex 1 1 1' t.stl >quad.stl
    warns_of_loss quad.stl 'line 7: a facet has more than three vertices'
    sed '$p' t.off >extra.off
    warns_of_loss extra.off 'it holds more than its OFF header promises'
    sed '$p' t.ply >extra.ply
    warns_of_loss extra.ply 'it holds more than its PLY header promises'
    printf '%s\n' 'cstype bezier' 'deg 2' 'curv 0 1 1 2 3' 'parm u 0 1' end | cat t.obj - >curve.obj
    warns_of_loss curve.obj 'its free-form curves and surfaces are not read'
    answers '.points == 24' info "$models/PLY/issue623.ply"
    succeeds info "$models/STL/triangle_with_empty_solid.stl"
}

test_a_stray_byte_before_binary_ply_data_gives_a_warning() {
    printf '%s\n' ply 'format binary_little_endian 1.0' 'element vertex 1' \
        'property float '{x,y,z} end_header '' >stray.ply
    printf '\0\0\x80\x3f\0\0\0\x40\0\0\x40\x40' >>stray.ply
    warns_of_loss stray.ply 'it holds more than its PLY header promises'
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

# Under an extension that several formats share, a damaged file goes to Assimp unchecked.
test_assimp_hangs() {
    head -c 30 "$models/PLY/cube.ply" >endless.xml
    refuses 1 'over 0.2 s' info endless.xml --load-timeout 0.2
}

test_assimp_takes_too_much_memory() {
    printf 'OFF\n120000000 1 0\n' >greedy.xml
    refuses 1 'over 100 MiB' info greedy.xml --load-memory 100
}

test_assimp_aborts() {
    write_3mf '' ''
    cmake -E tar cf fatal.xml --format=zip _rels # Assimp asserts that the model part is there
    refuses 1 'crashed the reader' info fatal.xml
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
    head -c 30 "$models/PLY/cube.ply" >endless.xml
    script --quiet --command "'$fastpick' info endless.xml --load-timeout 0.7" /dev/null >out </dev/null
    grep -qP '\rReading the model .\r +\rfastpick: cannot read' out
}
