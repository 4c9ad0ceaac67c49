# glTF as gltfpack and Draco's own encoder write it, against the file that they were given.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

# shows_the_same ORIGINAL PACKED TOLERANCE: a grid of rays over the original finds the same depths
# on front faces, but for a few that graze an outline.
shows_the_same() {
    succeeds info "$1" --json
    jq --raw-output '.bounds_min as [$x, $y] | .bounds_max as [$right, $top, $z]
        | range(0.02; 1; 0.04) as $u | range(0.013; 1; 0.04) as $v
        | [$x + $u * ($right - $x), $y + $v * ($top - $y), $z + 1, 0, 0, -1] | @csv' out >rays.csv
    succeeds pick "$1" --rays rays.csv --cull-back-faces --json
    mv out original.json
    succeeds pick "$2" --rays rays.csv --cull-back-faces --json
    (($(grep -c '"found": true' original.json) > 200)) || fail "few rays hit $1"
    jq --exit-status --slurp --argjson tolerance "$3" '
        map(.t // -1) | [.[:625], .[625:]] | transpose
        | map(select(.[0] - .[1] | fabs > $tolerance)) | length < 6' original.json out >/dev/null ||
        fail "$2 differs from $1"
}

# A square that one joint moves and the other turns, half-way through a morph target.
write_posed() {
    local data
    data=$(perl -e 'print pack "f*", 0,0,0, 2,0,0, 2,2,0, 0,0,0, 2,2,0, 0,2,0, (0,0,1) x 6,
            (1,0,0,0, 0.25,0.75,0,0, 0,1,0,0), (1,0,0,0, 0,1,0,0, 1,0,0,0);
        print pack "C24 f*", (0,1,0,0) x 6, (1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1) x 2' | base64 --wrap=0)
    jq --null-input --arg uri "data:application/octet-stream;base64,$data" '{
        asset: {version: "2.0"}, scene: 0, scenes: [{nodes: [0, 1]}],
        nodes: [{mesh: 0, skin: 0}, {translation: [5, 0, 0], children: [2]}, {translation: [1, 0, -1]}],
        skins: [{joints: [1, 2], inverseBindMatrices: 4}],
        meshes: [{primitives: [{attributes: {POSITION: 0, WEIGHTS_0: 2, JOINTS_0: 3},
                                targets: [{POSITION: 1}]}], weights: [0.5]}],
        accessors: [{type: "VEC3", min: [0, 0, 0], max: [2, 2, 0]},
                    {type: "VEC3", byteOffset: 72, min: [0, 0, 1], max: [0, 0, 1]},
                    {type: "VEC4", byteOffset: 144}, {type: "VEC4", byteOffset: 240, componentType: 5121},
                    {type: "MAT4", byteOffset: 264, count: 2}
                    | {bufferView: 0, componentType: 5126, count: 6} + .],
        bufferViews: [{buffer: 0, byteLength: 392}], buffers: [{byteLength: 392, uri: $uri}]}' >posed.gltf
    answers '[.bounds_min, .bounds_max] | near([[5, 0, -0.5], [8, 2, 0.5]])' info posed.gltf
}

test_gltfpack_with_instancing_and_meshopt() {
    gltfpack -i "$engine" -o packed.glb -mi -cc
    grep -q '"EXT_mesh_gpu_instancing"' packed.glb
    grep -q '"QUATERNION"' packed.glb
    shows_the_same "$engine" packed.glb 0.5
}

test_gltfpack_on_a_skin_and_a_morph_target() {
    write_posed
    local options
    for options in -vp\ 14 -vpn -cc; do
        # shellcheck disable=SC2086 # an option and its value
        gltfpack -i posed.gltf -o packed.gltf $options
        shows_the_same posed.gltf packed.gltf 0.02
    done
}

test_meshopt_damage_is_named() {
    write_posed
    gltfpack -i posed.gltf -o packed.gltf -cc
    jq '.bufferViews[].extensions.EXT_meshopt_compression.byteLength -= 1' packed.gltf >short.gltf
    refuses 1 'meshoptimizer cannot decode' info short.gltf
    jq '.bufferViews[].extensions.EXT_meshopt_compression.byteStride = 3' packed.gltf >stride.gltf
    refuses 1 'byteStride or a count that its mode forbids' info stride.gltf
}

test_a_fallback_serves_where_meshopt_does_not() {
    write_posed
    gltfpack -i posed.gltf -o packed.gltf -cf
    jq '.bufferViews[].extensions.EXT_meshopt_compression.filter = "NEW"' packed.gltf >newer.gltf
    shows_the_same posed.gltf newer.gltf 0.02
}

test_a_buffer_is_looked_for_beside_its_model() {
    write_posed
    mkdir --parents model/model
    gltfpack -i posed.gltf -o packed.gltf
    jq '.buffers[0].uri = "model/packed.bin"' packed.gltf >model/nested.gltf
    cp packed.gltf model
    refuses 1 'buffers[0] (packed.bin): there is no such file' info model/packed.gltf
    mv packed.bin model/model
    answers '.triangles == 2' info model/nested.gltf
}

test_draco() {
    shows_the_same "$engine" "$models/glTF2/draco/2CylinderEngine.gltf" 0.5
    write_posed
    jq 'del(.meshes[0] | .weights, .primitives[0].targets)' posed.gltf >skinned.gltf
    draco_transcoder -i skinned.gltf -o packed.glb >/dev/null
    shows_the_same skinned.gltf packed.glb 0.02
    draco_transcoder -i skinned.gltf -o packed.gltf >/dev/null
    jq 'del(.meshes[0].primitives[0].indices)' packed.gltf >unindexed.gltf
    refuses 1 'only for indexed lists of triangles' info unindexed.gltf
}
