# The small models that several suites start from.
# shellcheck shell=bash

# The square from (-1, -1) to (1, 1) at z = 0, and at z = 1 a small one over its top right corner.
write_plates() {
    printf '%s\n' 'o base' 'v -1 -1 0' 'v 1 -1 0' 'v 1 1 0' 'v -1 1 0' 'f 1 2 3' 'f 1 3 4' \
        'o lid' 'v 0.5 0.5 1' 'v 1 0.5 1' 'v 1 1 1' 'v 0.5 1 1' 'f 5 6 7 8' >plates.obj
}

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

# write_gltf NODES: node 0 is the root; mesh 0 is the triangle (0,0,0), (1,0,0), (0,1,0).
write_gltf() {
    cat >scene.gltf <<END
{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [$1],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
 "bufferViews": [{"buffer": 0, "byteLength": 36}],
 "buffers": [{"byteLength": 36, "uri":
  "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}
END
}

# That triangle twice, at map coordinates 10,000 km apart.
write_two_sites() {
    write_gltf '{"children": [1, 2]},
                {"name": "west", "mesh": 0, "translation": [-4000000, 5400000, 100]},
                {"name": "east", "mesh": 0, "translation": [6000000, 5400000, 100]}'
}

# write_3mf RESOURCES BUILD: with thumbnails, and a part whose object 1 is the triangle.
write_3mf() {
    local mesh='<mesh><vertices><vertex x="0.5" y="0" z="0.25"/><vertex x="2.5" y="0" z="0.25"/>
        <vertex x="0" y="1.5" z="0.25"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2" pid="8" p1="0"/></triangles></mesh>'
    mkdir -p _rels 3D/Objects Metadata
    echo '<Relationships><Relationship Target="/Metadata/thumbnail.png" Id="t" Type="thumbnail"/>
        <Relationship Target="/3D/root.model" Id="r"
        Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>' >_rels/.rels
    echo "<?xml version='1.0'?><!-- <build> --><model><resources>${1/MESH/$mesh}</resources>
        <build>$2</build></model>" >3D/root.model
    echo "<model><resources><object id='1'>$mesh</object></resources><build/></model>" |
        tee 3D/Objects/a.model | sed 's/0.25/7/g' >"3D/Objects/Bob's nut & bolt.model"
    echo picture | tee Metadata/thumbnail.png >Metadata/thumbnail_small.JPG
    cmake -E tar cf m.3mf --format=zip _rels 3D Metadata
}
