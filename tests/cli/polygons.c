/* Polygons are drawn in the plane, placed in space, and cut. The oracle is back in the plane: the
 * shoelace formula for the area, and the even-odd rule for the points inside. */
#include "model/polygon.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef RANDOM_OUTLINES
#define RANDOM_OUTLINES 30
#endif

#define MAX_CORNERS 4096
#define GRID 5 /* cells a side, for the random outlines */

typedef struct point {
    double x, y;
} point;

/* Counter-clockwise. */
typedef struct outline {
    point corners[MAX_CORNERS];
    uint32_t count;
} outline;

typedef struct placement {
    double origin[3], x_axis[3], y_axis[3];
    double bumps; /* how far it leaves its plane, along z */
} placement;

static const placement placements[] = {
    {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, 0},
    {{0, 7, 0}, {1, 0, 0}, {0, 0, 1}, 0},
    {{3, 2, 1}, {0, 0, 1}, {0, 1, 0}, 0},
    {{0.1, 0.2, 0.3}, {0.36, 0.48, -0.8}, {-0.8, 0.6, 0}, 0},
    {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, 0.02},
    {{0, 0, 0}, {1e-12, 0, 1e-12}, {0, -1e-12, 0}, 0},
    {{0, 0, 0}, {1e30, 0, 0}, {0, 1e30, 0}, 0},
    {{500000, 1000000, 100}, {1, 0, 0}, {0, 1, 0}, 0},
};

enum { PLACEMENT_COUNT = sizeof placements / sizeof *placements };

static char scratch_path[64];
static outline shape;
static fpk_vec3 positions[MAX_CORNERS];
static uint32_t triangles[3 * MAX_CORNERS];
static uint64_t random_state = 1;

static uint32_t random_below(uint32_t limit) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(random_state >> 33U) % limit;
}

static void place(const placement *where) {
    for (uint32_t i = 0; i < shape.count; i++) {
        const point p = shape.corners[i];
        double v[3];
        for (size_t axis = 0; axis < 3; axis++) {
            v[axis] = where->origin[axis] + p.x * where->x_axis[axis] + p.y * where->y_axis[axis];
        }
        positions[i] = (fpk_vec3){(float)v[0], (float)v[1],
                                  (float)(v[2] + where->bumps * sin(5 * p.x + 3 * p.y))};
    }
}

static double area_of(const point *corners, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0, j = count - 1; i < count; j = i++) {
        sum += corners[j].x * corners[i].y - corners[i].x * corners[j].y;
    }
    return sum / 2;
}

static bool contains(const point *corners, uint32_t count, point p) {
    bool inside = false;
    for (uint32_t i = 0, j = count - 1; i < count; j = i++) {
        const point a = corners[i];
        const point b = corners[j];
        inside ^= (a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x);
    }
    return inside;
}

/* The samples are at steps that no edge between points of the grid passes through. */
static bool covers_the_shape(void) {
    enum { SAMPLES = 24 };
    point samples[SAMPLES];
    int covers[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        samples[i] =
            (point){random_below(1000) * 0.00500123, random_below(1000) * 0.00499871 + 1e-4};
        samples[i].x += 1e-5;
        covers[i] = contains(shape.corners, shape.count, samples[i]);
    }
    double area = 0;
    for (const uint32_t *t = triangles; t < triangles + 3 * (shape.count - 2); t += 3) {
        const point corners[] = {shape.corners[t[0]], shape.corners[t[1]], shape.corners[t[2]]};
        area += fabs(area_of(corners, 3));
        for (size_t i = 0; i < SAMPLES; i++) {
            covers[i] -= contains(corners, 3, samples[i]);
        }
    }
    return memcmp(covers, (int[SAMPLES]){0}, sizeof covers) == 0 &&
           fabs(area - area_of(shape.corners, shape.count)) < 1e-6;
}

static bool is_cut_rightly_from(uint32_t start) {
    uint32_t corners[MAX_CORNERS];
    for (uint32_t i = 0; i < shape.count; i++) {
        corners[i] = (start + i) % shape.count;
    }
    return polygon_cut(&(polygon){positions, corners, shape.count}, triangles) == POLYGON_CUT &&
           covers_the_shape();
}

static void insert_corner(uint32_t index, point corner) {
    memmove(&shape.corners[index + 1], &shape.corners[index],
            (shape.count++ - index) * sizeof corner);
    shape.corners[index] = corner;
}

/* Grows a tree of cells and walks round it. Where two of its branches meet, the outline has a
 * doubled edge, a hole or a corner that it comes to twice. */
static void grow_cells(void) {
    bool taken[GRID][GRID] = {[2][2] = true};
    shape = (outline){{{2, 2}, {3, 2}, {3, 3}, {2, 3}}, 4};
    for (uint32_t tries = random_below(90); tries > 0; tries--) {
        const uint32_t edge = random_below(shape.count);
        const point a = shape.corners[edge];
        const point b = shape.corners[(edge + 1) % shape.count];
        const point out = {b.y - a.y, a.x - b.x};
        const int x = (int)floor((a.x + b.x + out.x) / 2);
        const int y = (int)floor((a.y + b.y + out.y) / 2);
        if (x >= 0 && x < GRID && y >= 0 && y < GRID && !taken[x][y]) {
            taken[x][y] = true;
            insert_corner(edge + 1, (point){b.x + out.x, b.y + out.y});
            insert_corner(edge + 1, (point){a.x + out.x, a.y + out.y});
        }
    }
}

/* Drops some corners that are in line with their neighbours, and repeats some others. */
static void make_random_outline(void) {
    grow_cells();
    for (uint32_t tries = random_below(3) * shape.count; tries > 0 && shape.count > 4; tries--) {
        const uint32_t i = 1 + random_below(shape.count - 2);
        if (area_of(&shape.corners[i - 1], 3) == 0) {
            memmove(&shape.corners[i], &shape.corners[i + 1], (--shape.count - i) * sizeof(point));
        }
    }
    for (uint32_t repeats = random_below(3); repeats > 0; repeats--) {
        const uint32_t i = random_below(shape.count);
        insert_corner(i, shape.corners[i]);
    }
}

Test(polygons, outlines_that_touch_themselves_are_cut_from_every_corner) {
    for (unsigned round = 0; round < RANDOM_OUTLINES; round++) {
        make_random_outline();
        for (size_t i = 0; i < PLACEMENT_COUNT; i++) {
            place(&placements[i]);
            uint32_t start = 0;
            while (start < shape.count && is_cut_rightly_from(start)) {
                start++;
            }
            cr_expect_eq(start, shape.count, "outline %u, placement %zu, corner %u", round, i,
                         start);
        }
    }
}

static const struct {
    uint32_t count;
    point corners[16];
} known_shapes[] = {
    {4, {{0, 0}, {2, 1}, {4, 0}, {2, 4}}},
    {6, {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}},
    {12,
     {{1, 0},
      {2, 0},
      {2, 1},
      {3, 1},
      {3, 2},
      {2, 2},
      {2, 3},
      {1, 3},
      {1, 2},
      {0, 2},
      {0, 1},
      {1, 1}}},
    /* A hole at the end of a doubled edge. */
    {10, {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}}},
    /* Two islands, and a doubled path with a bend between them. */
    {10, {{0, 0}, {1, 0}, {1, 1}, {4, 1}, {4, 4}, {5, 5}, {3, 5}, {4, 4}, {4, 1}, {1, 1}}},
    /* A corner that touches the middle of an edge. */
    {7, {{0, 0}, {4, 0}, {4, 3}, {3, 3}, {2, 0}, {1, 3}, {0, 3}}},
};

static void write_corners(FILE *file, const char *before, uint32_t start, uint32_t first_index) {
    fputs(before, file);
    for (uint32_t i = 0; i < shape.count; i++) {
        fprintf(file, " %u", first_index + (start + i) % shape.count);
    }
    fputs("\n", file);
}

static void write_positions(FILE *file, const char *before) {
    for (uint32_t i = 0; i < shape.count; i++) {
        fprintf(file, "%s%.9g %.9g %.9g\n", before, positions[i].x, positions[i].y, positions[i].z);
    }
}

static void write_obj(FILE *file, uint32_t start) {
    write_positions(file, "v ");
    write_corners(file, "f", start, 1);
}

static void write_counted_face(FILE *file, uint32_t start) {
    write_positions(file, "");
    fprintf(file, "%u", shape.count);
    write_corners(file, "", start, 0);
}

static void write_off(FILE *file, uint32_t start) {
    fprintf(file, "OFF\n%u 1 0\n", shape.count);
    write_counted_face(file, start);
}

static void write_ply(FILE *file, uint32_t start) {
    fprintf(file,
            "ply\nformat ascii 1.0\nelement vertex %u\nproperty float x\nproperty float y\n"
            "property float z\nelement face 1\nproperty list int int vertex_indices\nend_header\n",
            shape.count);
    write_counted_face(file, start);
}

static void write_collada(FILE *file, uint32_t start) {
    fprintf(file,
            "<COLLADA version='1.4.1'><library_geometries><geometry id='g'><mesh><source id='s'>"
            "<float_array id='a' count='%u'>",
            3 * shape.count);
    write_positions(file, "");
    fprintf(file,
            "</float_array><technique_common><accessor source='#a' count='%u' stride='3'>"
            "<param name='X'/><param name='Y'/><param name='Z'/></accessor></technique_common>"
            "</source><vertices id='v'><input semantic='POSITION' source='#s'/></vertices>"
            "<polylist count='1'><input semantic='VERTEX' source='#v' offset='0'/>"
            "<vcount>%u</vcount>",
            shape.count, shape.count);
    write_corners(file, "<p>", start, 0);
    fputs("</p></polylist></mesh></geometry></library_geometries><library_visual_scenes>"
          "<visual_scene id='w'><node><instance_geometry url='#g'/></node></visual_scene>"
          "</library_visual_scenes><scene><instance_visual_scene url='#w'/></scene></COLLADA>",
          file);
}

/* The last index of a polygon is written as its complement. */
static void write_fbx(FILE *file, uint32_t start) {
    fprintf(file,
            "FBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
            "Model: 1, \"Model::m\", \"Mesh\" {\nVersion: 232\n}\n"
            "Geometry: 2, \"Geometry::g\", \"Mesh\" {\nVertices: *%u {\na: ",
            3 * shape.count);
    for (uint32_t i = 0; i < shape.count; i++) {
        fprintf(file, "%s%.9g,%.9g,%.9g", i ? "," : "", positions[i].x, positions[i].y,
                positions[i].z);
    }
    fprintf(file, "\n}\nPolygonVertexIndex: *%u {\na: ", shape.count);
    for (uint32_t i = 0; i < shape.count; i++) {
        const int index = (int)((start + i) % shape.count);
        fprintf(file, "%s%d", i ? "," : "", i + 1 < shape.count ? index : -index - 1);
    }
    fputs("\n}\n}\n}\nConnections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\n}\n", file);
}

static void write_ifc(FILE *file, uint32_t start) {
    fputs("ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('IFC2X3'));\nENDSEC;\nDATA;\n"
          "#1=IFCPROJECT('p',#2,$,$,$,$,$,(#3),#4);\n#2=IFCOWNERHISTORY($,$,$,$,$,$,$,0);\n"
          "#3=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,$,#5,$);\n"
          "#4=IFCUNITASSIGNMENT((#6));\n#5=IFCAXIS2PLACEMENT3D(#7,$,$);\n"
          "#6=IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.);\n#7=IFCCARTESIANPOINT((0.,0.,0.));\n"
          "#8=IFCSITE('s',#2,$,$,$,$,#9,$,.ELEMENT.,$,$,$,$,$);\n"
          "#9=IFCPRODUCTDEFINITIONSHAPE($,$,(#10));\n"
          "#10=IFCSHAPEREPRESENTATION(#3,'Body','Brep',(#11));\n#11=IFCFACETEDBREP(#12);\n"
          "#12=IFCCLOSEDSHELL((#13));\n#13=IFCFACE((#14));\n#14=IFCFACEOUTERBOUND(#16,.T.);\n"
          "#15=IFCRELAGGREGATES('r',#2,$,$,#1,(#8));\n#16=IFCPOLYLOOP((",
          file);
    for (uint32_t i = 0; i < shape.count; i++) {
        fprintf(file, "%s#%u", i ? "," : "", 100 + (start + i) % shape.count);
    }
    fputs("));\n", file);
    for (uint32_t i = 0; i < shape.count; i++) {
        fprintf(file, "#%u=IFCCARTESIANPOINT((%.9f,%.9f,%.9f));\n", 100 + i, positions[i].x,
                positions[i].y, positions[i].z);
    }
    fputs("ENDSEC;\nEND-ISO-10303-21;\n", file);
}

static const struct {
    const char *extension;
    void (*write)(FILE *file, uint32_t start);
} formats[] = {{"obj", write_obj},     {"off", write_off}, {"ply", write_ply},
               {"dae", write_collada}, {"fbx", write_fbx}, {"ifc", write_ifc}};

static uint32_t nearest_corner(fpk_vec3 p) {
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < shape.count; i++) {
        const float distance =
            fabsf(p.x - positions[i].x) + fabsf(p.y - positions[i].y) + fabsf(p.z - positions[i].z);
        nearest = distance < least ? i : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

static void write_scratch_file(size_t format, uint32_t start) {
    snprintf(scratch_path, sizeof scratch_path, "/tmp/fastpick-polygon-%d.%s", getpid(),
             formats[format].extension);
    FILE *file = fopen(scratch_path, "wb");
    formats[format].write(file, start);
    cr_assert_eq(fclose(file), 0);
}

static void expect_to_load_rightly(size_t format, uint32_t start) {
    write_scratch_file(format, start);
    model loaded;
    model_error error;
    const bool done = model_load(scratch_path, MODEL_GEOMETRY, &loaded, &error);
    remove(scratch_path);
    cr_assert(done, "%s", error.message);
    cr_assert_str_empty(loaded.loss_warning.message);
    const model_mesh *mesh = &loaded.meshes[0];
    cr_assert_eq(mesh->index_count, 3 * (shape.count - 2));
    for (size_t i = 0; i < mesh->index_count; i++) {
        triangles[i] = nearest_corner(mesh->positions[mesh->indices[i]]);
    }
    model_free(&loaded);
    cr_expect(covers_the_shape(), "%s, %u corners, from %u", scratch_path, shape.count, start);
}

static void take_known_shape(size_t i) {
    shape.count = known_shapes[i].count;
    memcpy(shape.corners, known_shapes[i].corners, sizeof known_shapes[i].corners);
}

Test(polygons, known_shapes_are_cut_from_every_corner) {
    for (size_t i = 0; i < PLACEMENT_COUNT * (sizeof known_shapes / sizeof *known_shapes); i++) {
        take_known_shape(i / PLACEMENT_COUNT);
        place(&placements[i % PLACEMENT_COUNT]);
        for (uint32_t start = 0; start < shape.count; start++) {
            cr_expect(is_cut_rightly_from(start), "case %zu, from %u", i, start);
        }
    }
}

Test(polygons, a_corner_may_cross_an_edge_by_the_last_decimal) {
    take_known_shape(5);
    place(&placements[0]);
    positions[4].y = -1e-4F;
    for (uint32_t start = 0; start < shape.count; start++) {
        cr_expect(is_cut_rightly_from(start), "from %u", start);
    }
}

Test(polygons, every_format_is_cut_from_every_corner) {
    for (size_t i = 0; i < 4; i++) {
        take_known_shape(i);
        for (size_t format = 0; format < sizeof formats / sizeof *formats; format++) {
            place(&placements[format % 4]);
            for (uint32_t start = 0; start < shape.count; start++) {
                expect_to_load_rightly(format, start);
            }
        }
    }
}

Test(polygons, a_spiral_too_large_for_assimp) {
    shape.count = 2000;
    for (uint32_t i = 0; i < shape.count / 2; i++) {
        const double angle = 0.05 * i;
        const double radius = 0.3 + 0.04 * angle;
        shape.corners[i] = (point){2.5 + radius * cos(angle), 2.5 + radius * sin(angle)};
        shape.corners[shape.count - 1 - i] =
            (point){2.5 + (radius - 0.1) * cos(angle), 2.5 + (radius - 0.1) * sin(angle)};
    }
    place(&placements[0]);
    for (size_t format = 0; format < sizeof formats / sizeof *formats; format++) {
        expect_to_load_rightly(format, 777);
    }
}

static void expect_assimps_triangles(const char *path) {
    model loaded;
    model_error error;
    cr_assert(model_load(path, MODEL_GEOMETRY, &loaded, &error), "%s", error.message);
    const struct aiScene *scene = aiImportFile(path, aiProcess_Triangulate);
    const struct aiMesh *theirs = scene->mMeshes[0];
    const model_mesh *ours = &loaded.meshes[0];
    cr_assert_eq(ours->index_count, 3 * theirs->mNumFaces);
    size_t different = 0;
    for (size_t j = 0; j < ours->index_count; j++) {
        different += memcmp(&ours->positions[ours->indices[j]],
                            &theirs->mVertices[theirs->mFaces[j / 3].mIndices[j % 3]],
                            sizeof(fpk_vec3)) != 0;
    }
    cr_expect_eq(different, 0, "%s", path);
    aiReleaseImport(scene);
    model_free(&loaded);
}

Test(polygons, assimps_triangles_stay_where_they_are_right) {
    expect_assimps_triangles("/usr/share/assimp/models/OBJ/concave_polygon.obj");
    expect_assimps_triangles("/usr/share/assimp/models/PLY/cube.ply");
    expect_assimps_triangles("/usr/share/assimp/models/Collada/duck.dae");
    shape.count = 1100; /* a star, with too many corners for the loader to give it to Assimp */
    for (uint32_t i = 0; i < shape.count; i++) {
        const double radius = i % 100 ? 1 : 0.5;
        shape.corners[i] = (point){radius * cos(0.0057 * i), radius * sin(0.0057 * i)};
    }
    place(&placements[0]);
    write_scratch_file(0, 0);
    expect_assimps_triangles(scratch_path);
    remove(scratch_path);
}
