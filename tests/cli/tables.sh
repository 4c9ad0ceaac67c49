# Files of rays and points, and the tables that answer them.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

header=ray,found,name,object,triangle,position_x,position_y,position_z,normal_x,normal_y,normal_z
header+=,front_face,distance,t
first_answer='0,true,"base",0,0,0.5,-0.25,0,0,0,1,true,5,2.5'

# reads TEXT...: each, as a format of printf, is the ray 0.5,-0.25,5,0,0,-2.
reads() {
    local text
    for text; do
        printf '%b' "$text" >rays
        succeeds pick plates.obj --rays rays
        [[ $(<out) == "$header"$'\n'"$first_answer" ]] || fail "misread: $text"
    done
}

# stops TEXT ANSWERS WORDS: that many answers, and then an error.
stops() {
    printf '%b' "$1" >rays
    attempt pick plates.obj --rays rays --json
    if [[ $status != 1 || $(wc -l <out) != "$2" ]] || ! complained_once "rays, line $3"; then
        fail "$1: wanted $2 answers and \"line $3\""
    fi
}

test_rays_are_answered_in_order() {
    printf '%s\n' 0.5,-0.25,5,0,0,-2 3,0,5,0,0,-1 0.75,0.625,0.5,0,0,1 >rays
    succeeds pick plates.obj --rays - <rays
    printf '%s\n' "$header" "$first_answer" 1,false,,,,,,,,,,,, \
        '2,true,"lid",1,0,0.75,0.625,1,0,0,1,false,0.5,0.5' | diff - out
    table_has '.[0].position == [0.5, -0.25, 0] and .[1] == {ray: 1, found: false, t: null} and
               .[2].name == "lid" and length == 3' pick plates.obj --rays rays
    table_has 'map(.found) == [true, false, false]' pick plates.obj --rays rays --cull-back-faces
    succeeds pick plates.obj --rays /dev/null
    [[ $(<out) == "$header" ]]
}

test_rows_as_programs_and_spreadsheets_save_them() {
    reads ' 0.5  -.25\t+5 0 0 -2e0 ' '0.5, -0.25, 5 0, 0, -2 # down\n' \
        '\xef\xbb\xbf0.5;-0.25;5;0;0;-2;\r\n\r\n;;;;;\r\n' '\r,,,,,\r0.5,-0.25,5,0,0,-2,,\r' \
        '0,5;-0,25;5;0;0;-2' '0,5\t-0,25\t5\t0\t0\t-2' '"0,5","-0,25","5","0","0","-2"' \
        '0,500;-0,250;5,000;0;0;-2,000' 'sep=;\nScan 2\nx;y;z;dx;dy;dz\n0,5;-0,25;5;0;0;-2'
    local order
    for order in LE BE; do
        printf '\xef\xbb\xbfx (µm)\ty\tz\tdx\tdy\tdz\r\n0.5\t-0.25\t5\t0\t0\t-2\r\n' |
            iconv -f UTF-8 -t "UTF-16$order" >rays
        succeeds pick plates.obj --rays rays
        grep -qxF "$first_answer" out
    done
}

test_a_header_gives_the_order() {
    reads 'dx,dy,dz,x,y,z\n0,0,-2,0.5,-0.25,5' '# dz dy dx z y x\n-2 0 0 5 -0.25 0.5' \
        '# columns are dx dy dz x y z\n0 0 -2 0.5 -0.25 5' '# id x y z dx dy dz\n7 0.5 -0.25 5 0 0 -2' \
        ',Origin Y [m],Origin X [m],Origin Z [m],note,dir_x,dir_y,dir_z\n7,-0.25,0.5,5,"a, b",0,0,-2' \
        'label\tx\ty\tz\tspare\tu\tv\tw\nray one\t0.5\t-0.25\t5\t\t0\t0\t-2'
    warns 'read as x,y,z,dx,dy,dz' 'a,b,c,d,e,f\n0.5,-0.25,5,0,0,-2'
    stops 'Ay,Ax,Az,By,Bx,Bz\n0,0,5,0,0,-1' 0 '1: it is neither'
    stops '# dx dy dz come after x y z\n0 0 5 0 0 -1' 0 '2: a comment above'
}

test_other_columns_may_look_like_those_of_a_ray() {
    reads 'i,x,y,z,dx,dy,dz\n7,0.5,-0.25,5,0,0,-2' 'x,y,z,dx,dy,dz,u,v\n0.5,-0.25,5,0,0,-2,7,8' \
        'x,y,ox,oy,oz,i,j,k\n7,8,0.5,-0.25,5,0,0,-2'
    stops 'x,y,z,ox,oy,oz,dx,dy,dz\n1,1,1,0,0,5,0,0,-1' 0 '1: it is neither'
    stops 'x,x,y,z,dx,dy,dz\n1,0,0,5,0,0,-1' 0 '1: it is neither'
}

# warns WORDS TEXT: the last ray is the one of `reads`, and there is a warning.
warns() {
    printf '%b' "$2" >rays
    attempt pick plates.obj --rays rays
    if [[ $status != 0 || $(tail -n 1 out) != ?"${first_answer#0}" ]] || ! complained_once "$1"; then
        fail "$2: wanted an answer and \"$1\""
    fi
}

test_frames_as_pandas_and_r_save_them() {
    warns 'names are not known' ',0,1,2,3,4,5\n0,0.5,-0.25,5.0,0.0,0.0,-2.0'
    warns 'names are not known' '"","V1","V2","V3","V4","V5","V6"\n"1",0.5,-0.25,5,0,0,-2'
    warns 'pandas writes it as a header' '0,1,2,3,4,5\n0.5,-0.25,5,0,0,-2'
    warns 'pandas writes it as a header' '0\t1\t2\t3\t4\t5\n0.5\t-0.25\t5\t0\t0\t-2'
}

test_a_label_may_hold_a_number_sign() {
    reads 'Ray #,x,y,z,dx,dy,dz\nray #1,0.5,-0.25,5,0,0,-2 # down, fast'
    warns 'line 2: rows that start with #' 'id,x,y,z,dx,dy,dz\n#1,0,0,5,0,0,-1\n"#2",0.5,-0.25,5,0,0,-2'
}

test_a_bad_line_is_named_after_the_answers_before_it() {
    local good='0.5,0,5,0,0,-1\n'
    stops "$good\r\n# note\r\n${good}0,0,5,0,0\n$good" 2 '5: it has 5 fields, not the 6'
    stops "${good}7,0,0,5,0,0,-1" 1 '2: it has 7 fields'
    stops "${good}0,,5,0,0,-1" 1 '2: field 2, "", is empty'
    stops "${good}0,0,5,0,0,1e-60" 1 '2: the direction is zero'
    stops "${good}1e39,0,5,0,0,-1" 1 '2: field 1, "1e39", is too large'
    stops "${good}0x1,0,5,0,0,-1" 1 '2: field 1, "0x1", is not a number'
    stops "$good#N/A,0,5,0,0,-1" 1 '2: '
    stops "$good\"0,0,5,0,0,-1" 1 '2: a quote is not closed'
    stops "${good}0,0,5,0,0,-1\x00" 1 '2: it holds a zero byte'
    stops "$good$(printf '%262144s' 1)" 1 '2: the line is longer'
    stops '0,5;0;5;0;0;-1\n1.234;0;5;0;0;-1' 1 '2: field 1, "1.234", has another decimal sign'
    stops '1,234\t0\t5\t0\t0\t-1' 0 '1: field 1, "1,234", may have a decimal comma'
    refuses 1 'cannot read missing.csv' pick missing.obj --rays missing.csv
}

test_a_first_line_with_a_typo_is_no_header() {
    stops 'O,0,5,0,0,-1\n0,0,5,0,0,-1' 0 '1: field 1, "O", is not a number'
    stops 'nan nan nan nan nan nan\n0 0 5 0 0 -1' 0 '1: field 1, "nan"'
    stops 'O,O,5,O,O,-1\n0,0,5,0,0,-1' 0 '1: it is neither'
    stops 'hello' 0 '1: it is neither'
}

test_many_batches_keep_their_order_and_their_digits() {
    awk 'BEGIN { for (i = 1; i <= 15000; i++) print i / 20000 ",-0.875," i ",0,0,-1\r" }' >rays
    succeeds pick plates.obj --rays rays
    awk -F, 'NR > 1 && ($1 != NR - 2 || ($6 - (NR - 1) / 20000) ^ 2 > 1e-12 ||
                        ($14 / (NR - 1) - 1) ^ 2 > 1e-12) { bad = 1 }
             END { exit bad || NR != 15001 }' out
}

test_a_program_gets_each_answer_before_it_asks_again() {
    local answer pid
    mkfifo questions answers
    "$fastpick" pick plates.obj --rays - --json <questions >answers &
    pid=$!
    exec 3>questions 4<answers
    echo 0,0,5,0,0,-1 >&3
    read -r -t 20 answer <&4
    [[ $answer == *'"t": 5}' ]]
    printf '0,0,7,0,0,-1\r' >&3
    read -r -t 20 answer <&4
    [[ $answer == *'"t": 7}' ]]
    exec 3>&-
    wait "$pid"
}

test_a_closed_pipe_ends_it_even_without_the_signal() {
    trap '' PIPE
    { yes 0,0,5,0,0,-1 2>/dev/null || true; } |
        { timeout 20 "$fastpick" pick plates.obj --rays - 2>err || echo $? >status; } | head -n 2 >out
    [[ $(<status) == 1 ]]
    complained_once 'cannot write the result'
}

test_names_stay_text_in_a_spreadsheet() {
    local name nodes='{"children": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}'
    for name in '=1+1' ' @A1' 007 MARCH1 True "'x" 'a\"b,c\nd' 'a;=1' '＝1' Marble2 부품; do
        nodes+=", {\"mesh\": 0, \"name\": \"$name\"}"
    done
    write_gltf "$nodes"
    succeeds info scene.gltf --objects
    sed -E '1d; s/^[0-9]+,"(.*)",.*/\1/' out | diff - <(printf '%s\n' "'=1+1" "' @A1" "'007" \
        "'MARCH1" "'True" "''x" 'a""b,c\x0ad' 'a\x3b=1' "'＝1" Marble2 부품)
    table_has '.[0].name == "=1+1" and .[6].name == "a\"b,c\nd"' info scene.gltf --objects
}

test_a_long_name_comes_out_whole() {
    local name
    name=$(printf '벽 é%.0s' {1..400})
    write_gltf "{\"mesh\": 0, \"name\": \"$name\\u202e$name\"}"
    succeeds info scene.gltf --objects
    grep -qF "0,\"$name\\u202e$name\",0," out
}

test_objects_are_listed() {
    succeeds info plates.obj --objects
    printf '%s\n' "object,name,mesh,triangles,lines,points,vertices$(printf ',bounds_%s' {min,max}_{x,y,z})" \
        '0,"base",0,2,0,0,4,-1,-1,0,1,1,0' '1,"lid",1,2,0,0,4,0.5,0.5,1,1,1,1' | diff - out
}

test_every_crossing_is_listed() {
    awk 'BEGIN { for (z = 1; z <= 300; z++) print "v 0 0", z "\nv 1 0", z "\nv 0 1", z "\nf -3 -2 -1" }' >stack.obj
    table_has 'map(.crossing) == [range(300)] and (map(.t) | near([range(1; 301)]))' \
        pick stack.obj --ray 0.25,0.25,0,0,0,1 --all
    printf '%s\n' 0,0,5,0,0,-1 3,0,5,0,0,-1 0.75,0.75,5,0,0,-1 >rays
    table_has 'map([.ray, .crossing, .name]) == [[0, 0, "base"], [1, null, null], [2, 0, "lid"], [2, 1, "base"]]' \
        pick plates.obj --rays rays --all
    table_has 'map(.name) == ["lid", "base"]' pick plates.obj --eye 0.75,0.6,5 --target 0.75,0.6,0 --all
}

test_closest_points() {
    answers '.name == "base" and .position == [-1, 0.5, 0] and .distance == 5' \
        closest plates.obj --point -4,0.5,-4
    answers '. == {found: false}' closest plates.obj --point -4,0.5,-4 --max-distance 4.9
    answers '.name == "base" and .distance == 3' closest plates.obj --point 0.75,0.75,3 --clip 0,0,-1,0.5
    printf '%s\n' 'z;y;x' '3;0,75;0,625' '-2;0;0,5' >points
    table_has 'map([.point, .name, .position, .distance, .front_face]) ==
               [[0, "lid", [0.625, 0.75, 1], 2, true], [1, "base", [0.5, 0, 0], 2, false]]' \
        closest plates.obj --points - <points
}

test_one_file_visits_sites_far_apart() {
    write_two_sites
    printf '%s,200,0,0,-1\n' 6000000.3,5400000.699 -3999999.7,5400000.699 6000000.3,5400000.701 >rays
    table_has 'map(.name) == ["east", "west", null] and (.[1].position | near([-3999999.7, 5400000.699, 100]))' \
        pick scene.gltf --rays rays
    table_has 'map(.name) == ["east", null, null]' pick scene.gltf --rays rays --clip 1,0,0,-6000000.299
    table_has 'map(.name) == [null, null, null]' pick scene.gltf --rays rays --clip 1,0,0,-6000000.301
    printf '%s\n' 5999999.997,5400000.2,100.004 -3999999.9,5400000.1,100.001 >points
    table_has 'map(.distance) | near([0.005, 0.001])' closest scene.gltf --points points
    table_has '.[1].bounds_max == [6000001, 5400001, 100]' info scene.gltf --objects
}
