#include "demo.h"

#include "failure.h"
#include "patterns.h"

#include <math.h>
#include <stdio.h>

#define CELL 3.4F /* the grid spacing, in world units: any object fits at any rotation */

/* A hash from 0 to 1. Unlike rand, it gives the same scene on every system. */
static float noise(size_t index, uint32_t salt) {
    uint32_t bits = ((uint32_t)index * 16 + salt + 1) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA77U;
    bits = (bits ^ bits >> 13) * 0xC2B2AE3DU;
    return (float)(bits >> 8) / 16777216.0F;
}

static uint32_t add_card(struct viewer_scene *scene) {
    struct geometry card = {0};
    geometry_add_square(&card, glms_mat4_identity());
    return viewer_scene_add_mesh(scene, &card);
}

enum { MAX_SEGMENTS = 48 };

static uint32_t add_turned(struct viewer_scene *scene, fpk_vec2 (*outline)(float),
                           uint32_t segments) {
    const uint32_t steps = segments / 2;
    fpk_vec2 profile[MAX_SEGMENTS / 2 + 1];
    for (uint32_t i = 0; i <= steps; i++) {
        profile[i] = outline((float)i / (float)steps);
    }
    struct geometry turned = {0};
    geometry_add_lathe(&turned, profile, steps + 1, segments);
    return viewer_scene_add_mesh(scene, &turned);
}

static fpk_vec2 ring_outline(float along) {
    const float angle = along < 1 ? FULL_TURN * along : 0;
    return (fpk_vec2){0.85F - 0.36F * cosf(angle), -0.36F * sinf(angle)};
}

static fpk_vec2 vase_outline(float along) {
    const float radius = 0.52F + 0.26F * sinf(6.2F * along - 0.3F);
    return (fpk_vec2){along > 0 ? radius : 0, fmaxf(2.2F * along - 1.2F, -1)};
}

static uint32_t add_spring(struct viewer_scene *scene, uint32_t segments) {
    enum { TURNS = 5 };
    fpk_vec3 positions[TURNS * MAX_SEGMENTS + 1];
    uint32_t indices[2 * TURNS * MAX_SEGMENTS];
    const uint32_t lines = TURNS * segments;
    for (uint32_t i = 0; i <= lines; i++) {
        const float angle = FULL_TURN * (float)i / (float)segments;
        const float height = 2 * (float)i / (float)lines - 1;
        positions[i] = (fpk_vec3){0.7F * sinf(angle), height, 0.7F * cosf(angle)};
    }
    for (uint32_t i = 0; i < 2 * lines; i++) {
        indices[i] = (i + 1) / 2;
    }
    return viewer_scene_add_strokes(scene, FPK_LINES, positions, lines + 1, indices, 2 * lines);
}

static uint32_t add_cloud(struct viewer_scene *scene, uint32_t segments) {
    enum { POINTS_PER_SEGMENT = 5 };
    fpk_vec3 positions[POINTS_PER_SEGMENT * MAX_SEGMENTS];
    uint32_t indices[COUNT_OF(positions)];
    const uint32_t count = POINTS_PER_SEGMENT * segments;
    for (uint32_t i = 0; i < count; i++) { /* a Fibonacci spiral covers a sphere evenly */
        const float height = (2 * (float)i + 1) / (float)count - 1;
        const float radius = sqrtf(1 - height * height);
        const float angle = 2.3999632F * (float)i;
        positions[i] = (fpk_vec3){radius * sinf(angle), height, radius * cosf(angle)};
        indices[i] = i;
    }
    return viewer_scene_add_strokes(scene, FPK_POINTS, positions, count, indices, count);
}

struct kind {
    const char *name;
    uint32_t prototype, texture;
    float size;
    rgba color;
};

enum { CARD, CRATE, BALL, RING, CAPSULE, VASE, SPRING, CLOUD, KINDS };

static void add_kinds(struct viewer_scene *scene, uint32_t segments, struct kind kinds[KINDS]) {
    const uint32_t card = viewer_scene_add_pattern(scene, PATTERN_TEST_CARD);
    const uint32_t checks = viewer_scene_add_pattern(scene, PATTERN_CHECKS);
    const uint32_t stripes = viewer_scene_add_pattern(scene, PATTERN_STRIPES);
    const uint32_t planks = viewer_scene_add_pattern(scene, PATTERN_PLANKS);
    const uint32_t box = viewer_scene_add_shape(scene, FPK_SHAPE_BOX, 0);
    const uint32_t sphere = viewer_scene_add_shape(scene, FPK_SHAPE_SPHERE, segments);
    const uint32_t capsule = viewer_scene_add_shape(scene, FPK_SHAPE_CAPSULE, segments);
    const uint32_t ring = add_turned(scene, ring_outline, segments);
    const uint32_t vase = add_turned(scene, vase_outline, segments);
    kinds[CARD] = (struct kind){"card", add_card(scene), card, 1, WHITE};
    kinds[CRATE] = (struct kind){"crate", box, planks, 0.75F, 0xCDBBA2FFU};
    kinds[BALL] = (struct kind){"ball", sphere, checks, 1, 0x8FB8E8FFU};
    kinds[RING] = (struct kind){"ring", ring, checks, 1, 0x8FD0C0FFU};
    kinds[CAPSULE] = (struct kind){"capsule", capsule, stripes, 1.15F, 0xB7A8E0FFU};
    kinds[VASE] = (struct kind){"vase", vase, stripes, 1.05F, 0xDDE2EAFFU};
    kinds[SPRING] =
        (struct kind){"spring", add_spring(scene, segments), PLAIN_TEXTURE, 0.95F, 0xB5C7DEFFU};
    kinds[CLOUD] =
        (struct kind){"cloud", add_cloud(scene, segments), PLAIN_TEXTURE, 1, 0xA6D4C4FFU};
}

/* Object 0 is the card. The kinds cycle up to object 63, and are random after that, since a cycle
 * would show as stripes in a large grid. */
static size_t kind_of(uint32_t index) {
    static const uint8_t cycle[] = {CRATE, BALL,    RING, VASE, SPRING, CAPSULE, CRATE,
                                    CLOUD, CAPSULE, VASE, BALL, CRATE,  RING};
    const uint32_t turn = index < 64 ? index - 1 : (uint32_t)(noise(index, 5) * 65536);
    return index == 0 ? CARD : cycle[turn % COUNT_OF(cycle)];
}

/* A random rotation about y. Some objects are also tilted, stretched or mirrored. */
static mat4s varied_transform(uint32_t index, float size) {
    vec3s factors = {{size, size, size}};
    if (index % 3 == 0) {
        factors.x *= 0.65F;
        factors.y *= 1.15F;
    }
    if (index % 4 == 0) {
        factors.x = -factors.x;
    }
    const float tilt = noise(index, 0) < 0.45F ? 0.3F + 0.7F * noise(index, 1) : 0;
    const mat4s turn =
        glms_mat4_mul(glms_rotate_make(FULL_TURN * noise(index, 2), (vec3s){{0, 1, 0}}),
                      glms_rotate_make(tilt, (vec3s){{1, 0, 0}}));
    return glms_mat4_mul(turn, glms_scale_make(factors));
}

void demo_build(struct viewer_scene *scene, uint32_t object_count) {
    struct kind kinds[KINDS];
    add_kinds(scene, object_count <= 500 ? MAX_SEGMENTS : 12, kinds);

    const uint32_t floors = (uint32_t)ceilf(cbrtf((float)object_count) / 8);
    const uint32_t side = (uint32_t)ceilf(sqrtf((float)object_count / (float)floors));
    const float middle = (float)(side - 1) / 2;
    for (uint32_t i = 0; i < object_count; i++) {
        const uint32_t cell[] = {i % side, i / side / side, i / side % side};
        const vec3s position = {{CELL * ((float)cell[0] - middle), CELL * (float)cell[1] + 1,
                                 CELL * ((float)cell[2] - middle)}};
        const struct kind *kind = &kinds[kind_of(i)];
        const mat4s pose = i == 0 ? glms_mat4_identity() : varied_transform(i, kind->size);
        char name[32];
        snprintf(name, sizeof name, "%s %u", kind->name, (unsigned)i + 1);
        viewer_scene_add_object(
            scene,
            &(struct placement){.name = name,
                                .prototype = kind->prototype,
                                .texture = kind->texture,
                                .color = kind->color,
                                .transform = glms_mat4_mul(glms_translate_make(position), pose)});
    }
}

mat4s demo_motion(const struct viewer_scene *scene, size_t index, double from, double to) {
    const double rate = 0.8 + noise(index, 3);
    const float spin = (2 * noise(index, 4) - 1) * (float)(to - from);
    const float rise = 0.15F * (float)(cos(rate * from) - cos(rate * to));

    const vec4s origin = scene->instances[index].transform.col[3];
    const vec3s center = {{origin.x, 0, origin.z}};
    mat4s motion = glms_rotate_make(spin, (vec3s){{0, 1, 0}});
    const vec3s turned = glms_mat4_mulv3(motion, center, 1);
    motion.col[3] = (vec4s){{center.x - turned.x, rise, center.z - turned.z, 1}};
    return motion;
}
