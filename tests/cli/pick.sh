# fastpick pick and fastpick info, on answers worked out on paper.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

test_a_ray_finds_the_nearest_object() {
    answers '.found and .name == "lid" and .object == 1 and .t == 4 and .distance == 4 and
             .position == [0.75, 0.625, 1] and .normal == [0, 0, 1] and .front_face' \
        pick plates.obj --ray 0.75,0.625,5,0,0,-1
    answers '.name == "base" and .triangle == 0' pick plates.obj --ray 0.5,-0.5,5,0,0,-1
    answers '.name == "base" and .triangle == 1' pick plates.obj --ray -0.5,0.5,5,0,0,-1
}

test_t_counts_directions_and_distance_counts_units() {
    answers '.t == 2.5 and .distance == 5' pick plates.obj --ray 0,0,5,0,0,-2
}

test_a_miss_is_a_success() {
    answers '.found == false and has("t") and .t == null' pick plates.obj --ray 3,0,5,0,0,-1
}

test_the_text_has_the_whole_hit() {
    succeeds pick plates.obj --ray -0.5,0.25,5,0,0,-1
    tr -s ' ' <out | diff - <(printf '%s\n' 'found yes' 'name base' 'object 0' 'triangle 1' \
        'position -0.5, 0.25, 0' 'normal 0, 0, 1' 'front face yes' 'distance 5' 't 5' \
        'ray origin -0.5, 0.25, 5' 'ray direction 0, 0, -1')
}

test_numbers_have_the_fewest_digits_that_give_the_same_float() {
    succeeds pick plates.obj --ray 1e6,1234567,-0.000100000005,16777216,1.5e-5,3e38 --json
    grep -qF '[1e+06, 1234567, -0.000100000005], "ray_direction": [16777216, 1.5e-05, 3e+38]' out
    # Just above the midpoint of two floats, and a double rounds to that midpoint.
    answers '.ray_origin[0] == 1.0000001' pick plates.obj --ray 1.00000005960464477539063,0,5,0,0,-1
}

test_back_faces_can_be_culled() {
    answers '.found and .front_face == false' pick plates.obj --ray 0,0,-5,0,0,1
    answers '.found == false' pick plates.obj --ray 0,0,-5,0,0,1 --cull-back-faces
}

test_a_pixel_is_picked_at_its_centre() {
    answers '.position | near([-0.49, 0.79, 0])' \
        pick plates.obj --eye 0,0,1 --target 0,0,0 --fov 90 --size 200x100 --pixel 75,10
    answers '(.position | near([0.81, 0.59, 1])) and (.t | near(1))' \
        pick plates.obj --eye 0,0,2 --target 0,0,0 --fov 90 --size 200x200 --pixel 140,70 --ortho
}

test_the_default_camera_looks_at_the_centre_of_the_bounds() {
    # shellcheck disable=SC2016 # jq's variables
    answers '(.ray_direction | near([-0.46985, -0.34202, -0.81380])) and
             (.ray_origin[0] / -.ray_direction[0]) as $t |
             [.ray_origin, .ray_direction] | transpose | map(.[0] + $t * .[1]) | near([0, 0, 0.5])' \
        pick plates.obj --size 641x481
}

test_flags_move_the_camera() {
    local middle=(pick plates.obj --size 101x101)
    answers '.ray_direction | near([-1, 0, 0])' "${middle[@]}" --orbit 90,0
    answers '.ray_direction | near([0, -1, 0])' "${middle[@]}" --orbit 45,90
    answers '.ray_direction | near([0, 1, 0])' "${middle[@]}" --orbit 0,0 --up 0,0,1
    answers '.position | near([0, 0, 0])' "${middle[@]}" --eye 0,0,3 --up 0,0,1
    # At 90 degrees, the top of the bounds fits from 1 above it, and 5% more.
    answers '.ray_origin | near([0, 0, 2.05])' "${middle[@]}" --orbit 0,0 --fov 90
    answers '.ray_origin | near([0, 0, 1.275])' "${middle[@]}" --orbit 0,0 --fov 90 --zoom 2
    refuses 1 'the eye is at the target' "${middle[@]}" --eye 0,0,0.5
}

test_models_of_any_size_are_framed() {
    local scale
    for scale in e-20 e-6 e6 e30; do
        printf '%s\n' "v -1$scale -1$scale 0" "v 1$scale -1$scale 0" "v 0 1$scale 0" 'f 1 2 3' >m.obj
        answers '.found' pick m.obj
        answers '.found' pick m.obj --ortho
    done
}

test_instances_keep_their_names_and_transforms() {
    write_gltf '{"children": [1, 2], "translation": [10, 0, 0]},
                {"name": "large", "mesh": 0, "scale": [4, 4, 4], "translation": [0, 0, -1]},
                {"name": "turned", "mesh": 0, "rotation": [0, 0, 1, 0]}'
    answers '.name == "large" and .t == 6' pick scene.gltf --ray 12,1,5,0,0,-1
    answers '.name == "turned" and .t == 5' pick scene.gltf --ray 9.75,-0.25,5,0,0,-1
    answers '.objects == 2 and .meshes == 1 and .triangles == 2 and .mesh_triangles == 1 and
             .mesh_vertices == 3 and .bounds_min == [9, -1, -1] and .bounds_max == [14, 4, 0]' \
        info scene.gltf
}

test_names_stay_text() {
    write_gltf '{"mesh": 0, "name": "a\"b\\c\u001b[2J\n\u009b\u202e부품%s"}'
    answers '.name == "a\"b\\c\u001b[2J\n\u009b\u202e부품%s"' pick scene.gltf --ray 0,0,1,0,0,-1
    succeeds pick scene.gltf --ray 0,0,1,0,0,-1
    grep -qF 'a"b\c\x1b[2J\x0a\u009b\u202e부품%s' out

    sed -i 's/^o base/o caf\xe9\xc0\xaf/' plates.obj
    succeeds pick plates.obj --ray 0,0,1,0,0,-1 --json
    grep -qF '"caf\ufffd\ufffd\ufffd"' out
    refuses 1 'two\x0alines\x1b.obj' info $'two\nlines\e.obj'
}

test_a_real_model() {
    answers '.triangles == 121496 and .mesh_triangles < .triangles and .meshes < .objects and
             .memory_bytes > 12 * .mesh_triangles and .build_ms > 0 and .threads == 2' \
        info "$engine" --threads 2
    answers '.t == .distance and (.name | startswith("body"))' pick "$engine" --size 640x480 --pixel 320,240
}

test_the_environment_lowers_the_isa() {
    FASTPICK_ISA=portable answers '.isa == "portable"' info plates.obj
}

test_lines_and_points_are_counted_and_never_hit() {
    answers '.triangles == 12 and .lines == 18 and .points == 24' info "$models/OBJ/testmixed.obj"
    attempt pick "$models/PLY/points.ply" --json
    complained_once 'only lines or points'
    holds '.found == false'
}

test_a_far_model_is_picked_and_printed_in_world_space() {
    write_two_sites
    answers '.bounds_min == [-4000000, 5400000, 100] and .bounds_max == [6000001, 5400001, 100]' \
        info scene.gltf
    answers '.name == "east" and .t == 100 and .ray_origin == [6000000.15, 5400000.12, 200] and
             (.position | near([6000000.15, 5400000.12, 100]))' \
        pick scene.gltf --ray 6000000.15,5400000.12,200,0,0,-1
    # A millimetre to each side of the long edge, where floats are half a metre apart.
    answers '.name == "west"' pick scene.gltf --ray -3999999.7,5400000.699,200,0,0,-1
    answers '.found == false' pick scene.gltf --ray -3999999.7,5400000.701,200,0,0,-1
    answers '(.position | near([6000000.11, 5400000.39, 100])) and
             .ray_origin == [6000000.2, 5400000.3, 101]' \
        pick scene.gltf --eye 6000000.2,5400000.3,101 --target 6000000.2,5400000.3,100 --fov 90 \
        --size 100x100 --pixel 45,45
}
