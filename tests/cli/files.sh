# Models as people save them.
# shellcheck shell=bash disable=SC2154 # tests/cli/run sets the variables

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

test_a_polygon_that_crosses_itself_gives_a_warning() {
    local face
    for face in '1 2 3 4 1 5' '1 2 3 4'; do
        printf 'v %s 0\n' '0 2' '1 4' '3 1' '4 4' '0 3' >tangled.obj
        echo "f $face" >>tangled.obj
        attempt info tangled.obj
        [[ $status == 0 ]]
        complained_once 'some geometry may be wrong: 1 polygon crosses itself'
    done
}

test_obj_faces_with_uvs_or_normals_that_do_not_exist() {
    write_triangles
    local defined corner
    for defined in '' 'vn 0 0 1' 'vt 0.5' $'vt 0 0\nvn -1.#IND 0 0'; do
        { echo "$defined" && head -n 3 t.obj; } >faces.obj
        for corner in '&/&/&' '&/&' '&//&' '&/' '&//' '&/0/0' '&/-9/-9' '0&/+&/0&' '+&/99999999999/1'; do
            echo 'f 1 2 3' | sed "s,[1-3],$corner,g" >>faces.obj
        done
        echo 'lod 1' >>faces.obj
        answers '.triangles == 9 and .objects == 1 and .mesh_vertices == 3' info faces.obj
    done
    sed 's/f 1 2 3/f 1 2 5/' t.obj >index.obj
    refuses 1 'line 5: "5" names a vertex that does not exist' info index.obj
}

test_point_clouds() {
    printf '%s\n' 'o scan' 'v 1 2 3' 'v 4 5 6' 'vn 0 0 1' >p.obj
    printf '%s\n' OFF '2 0 0' '1 2 3' '4 5 6' >p.off
    answers '.points == 2 and .bounds_max == [4, 5, 6]' info p.obj
    answers '.points == 2 and .bounds_max == [4, 5, 6]' info p.off
}

test_loosely_written_text() {
    write_triangles
    sed '2s/ 0$//; 3s/$/ # first\n# second/' t.off >comments.off
    sed '1s/^/C/; 3,5s/$/ 255 0 0/' t.off >colors.off
    sed '1s/^/4/; 3,5s/$/ 1/; 4s/.*/5 0 0.5 2/' t.off >weights.off
    sed '1a comment first
         4a comment between properties' t.ply >comments.ply
    sed '$s/[0-9]/&.0/g' t.ply >decimals.ply
    sed '10,$s/ /\n/g' t.ply >wrapped.ply
    tr '[:lower:]' '[:upper:]' <t.ply >capitals.ply
    tr '\n' ' ' <t.stl >one-line.stl
    sed '1s/$/ vertex of mine/; 2s/0 0 1/-1.#IND 0 0/; s/vertex/Vertex/' t.stl >words.stl
    { cat t.stl && head -c 9 /dev/zero; } >padded.stl
    cp t.stl no-extension
    sed '2s/^/\xef\xbb\xbf/' t.obj >joined.obj
    printf '%s  \n' 0 SECTION 2 ENTITIES 0 3DFACE 8 0 10 0.5 20 0 30 0.25 11 2.5 21 0 31 0.25 \
        12 0 22 1.5 32 0.25 0 ENDSEC 0 EOF >spaces.dxf
    answers '.triangles == 1' info spaces.dxf
    local file
    for file in {comments,colors,weights}.off {comments,decimals,wrapped,capitals}.ply \
        {one-line,words,padded}.stl no-extension joined.obj; do
        is_the_triangle "$file"
    done
    sed '2s/ /\xc2\xa0/' t.obj >no-break.obj
    refuses 1 'lacks a plain space after its first letter' info no-break.obj
    sed '5s/ /\xc2\xa0/' t.ply >no-break.ply
    refuses 1 'line 5: its keyword lacks a plain space' info no-break.ply
    sed '11s/2.5/two/' t.ply >word.ply
    refuses 1 'line 11: a value is not a number' info word.ply
    sed '$s/ 2$//; $a # end' t.off >corner.off
    refuses 1 'line 6: a face lacks a corner' info corner.off
}

test_spellings_of_other_programs() {
    write_triangles
    sed 's/^end/& /' t.stl >end-facet.stl
    sed '4s/0.5 0/5.0e-01-0.0e-00/' t.stl >columns.stl
    sed 's/solid.*/& a\x00\x00b/' t.stl >zeros.stl
    sed '2s/0$/1/; $a 0 1' t.off >edges.off
    sed '6a property bool selected
         10,12s/$/ 1/' t.ply >bool.ply
    local file word
    for file in {end-facet,columns,zeros}.stl edges.off bool.ply; do
        is_the_triangle "$file"
    done
    for word in '-nan(ind)' '1.#QNAN' '-1.#IND00' Infinity; do
        sed "6a property float distance
             10,12s/$/ $word/" t.ply >scalar.ply
        sed "4s/.*/v 9 9 $word # unused/; \$a p 4" t.obj >vertex.obj
        is_the_triangle scalar.ply
        is_the_triangle vertex.obj
    done
    sed 's/^o /object /' plates.obj >objects.obj
    answers '.name == "lid"' pick objects.obj --ray 0.7,0.6,2,0,0,-1
}

test_remarks_and_words_that_are_no_geometry() {
    write_triangles
    { echo 'v0.9 of the exporter' && cat t.obj; } >remark.obj
    { cat t.stl && echo 'Made with a solid modeller'; } >remark.stl
    sed 's/^property float z/&\nproperty string label/; s/0.25$/& top/' t.ply >label.ply
    write_3mf '<object id="1" name="nut & bolt">MESH</object>' '<item objectid="1"/>'
    local file
    for file in remark.obj remark.stl label.ply m.3mf; do
        is_the_triangle $file
    done
}

# write_binary_stl HEADER COUNT TAIL: the triangle, after a header that is padded with spaces.
write_binary_stl() {
    local zero='\0\0\0\0' quarter='\0\0\x80\x3e'
    { printf '%b%80s' "$1" '' | head -c 80 &&
        printf '%b' "\\x0$2\\0\\0\\0" $zero $zero $zero '\0\0\0\x3f' $zero $quarter \
            '\0\0\x20\x40' $zero $quarter $zero '\0\0\xc0\x3f' $quarter '\0\0' "$3"; } >b.stl
}

test_a_binary_stl_has_any_header() {
    local header tail=''
    for header in '\xef\xbb\xbf' '\xff\xfes\0' '\xfe\xff' '\xff\xfe\0\0' '\0\0\xfe\xff' \
        'solid a\nendsolid a\n' '<html>'; do
        write_binary_stl "$header" 1 "$tail"
        is_the_triangle b.stl
        [[ $tail ]] && tail='' || tail='\r\nendsolid'
    done
    write_binary_stl 'solid with no count' 0 '\n'
    is_the_triangle b.stl
    write_binary_stl part 1 "$(printf '%050d' 7)"
    warns_of_loss b.stl 'its header counts 1 triangles, and it has room for 1 more'
    write_binary_stl solid 2 ''
    refuses 1 'its header counts 2 triangles, and it has room for 1' info b.stl
}

test_text_far_from_zero_keeps_its_digits() {
    write_triangles
    local file
    for file in t.obj t.off t.stl t.ply; do
        sed 's/0.5 0 0.25/500000.10 5400000.10 100/; s/2.5 0 0.25/500000.30 5400000.10 100/
             s/0 1.5 0.25/500000.10 5400000.20 100/' $file >"far-$file"
        answers '.found and (.position | near([500000.15, 5400000.12, 100]))' \
            pick "far-$file" --ray 500000.15,5400000.12,200,0,0,-1
        answers '.found == false' pick "far-$file" --ray 500000.15,5400000.18,200,0,0,-1
    done
}

warns_of_floats() {
    attempt info "$1"
    if [[ $status != 0 ]] || ! complained_once "$2"; then
        fail "$1: wanted a result and the warning \"$2\", got status $status"
    fi
}

test_floats_that_are_too_coarse_give_a_warning() {
    printf 'v %s 0\n' '0 0' '1 0' '0 1' '0 5400000.1' '1 5400000.1' '0 5400001.1' >sites.obj
    printf '%s\n' 'f 1 2 3' 'f 4 5 6' >>sites.obj
    warns_of_floats sites.obj 'reach 5.4e+06 and are read as floats, which are 0.5 apart'
    sed 's/^v /v 10000000/' sites.obj >far-sites.obj
    warns_of_floats far-sites.obj 'reach 2.7e+06 from its centre and are read as floats, which are 0.25'
    printf '%s\n' ply 'format binary_big_endian 1.0' 'element vertex 1' 'property float '{x,y} \
        end_header >float.ply
    sed 's/float/double/' float.ply >double.ply
    printf '\x4a\x80\0\1\0\0\0\0' >>float.ply
    warns_of_floats float.ply 'reach 4.2e+06 and are read as floats, which are 0.5 apart'
    printf '\x41\x50\0\0\x08\0\0\0\0\0\0\0\0\0\0\0' >>double.ply
    answers '.bounds_min == [4194304.125, 0, 0]' info double.ply
}

test_3mf_packages() {
    write_3mf '<m:texture2d id="7" path="/Metadata/thumbnail.png"/>
        <m:texture2dgroup id="8" texid="7"><m:tex2coord u="0" v="0"/></m:texture2dgroup>
        <object id="1">MESH</object>' '<item objectid="1"/>'
    is_the_triangle m.3mf
    write_3mf '<object id="1"><components><component p:path="/3D/Objects/a.model" objectid="1"/>
        </components></object>' '<item objectid="1"/>
        <item p:path="/3d/objects/A.MODEL" objectid="1"/>
        <item p:path="/3D/Objects/Bob&apos;s nut &amp; bolt.model" objectid="1"
        transform="1 0 0 0 1 0 0 0 1 10 0 0"/>'
    answers '.triangles == 3 and .bounds_min == [0, 0, 0.25] and .bounds_max == [12.5, 1.5, 7]' info m.3mf
    head -c 900 m.3mf >cut.3mf
    refuses 1 'its zip directory is missing' info cut.3mf
    write_3mf '' '<item p:path="/3D/lost.model" objectid="1"/>'
    refuses 1 'it lacks its part 3D/lost.model' info m.3mf
}

test_a_binary_ply_that_starts_with_a_line_feed() {
    printf '%s\n' ply 'format binary_little_endian 1.0' 'element vertex 1' \
        'property float '{x,y,z} end_header >p.ply
    printf '\n\0\x80\x3f\0\0\0\x40\0\0\x40\x40' >>p.ply
    answers '.points == 1 and (.bounds_min | near([1, 2, 3]))' info p.ply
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
