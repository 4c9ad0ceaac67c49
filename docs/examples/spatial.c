/* Drops a crate on a table, and asks each spatial query about the two. */
#include <fastpick/fastpick.h>

#include <math.h>
#include <stdio.h>

static bool is_about(float value, float expected) {
    return fabsf(value - expected) < 1e-5F;
}

/* The crate is its own probe, and must not stop itself. */
static fpk_status drop(fpk_scene *scene, fpk_object crate, float height) {
    float transform[16];
    fpk_object_desc probe;
    fpk_scene_get_object(scene, crate, &probe);
    fpk_scene_get_transform(scene, crate, transform);
    probe.transform = transform;
    const fpk_query others = {.ignore_objects = &crate, .ignore_object_count = 1};
    fpk_hit hit;
    const fpk_status status =
        fpk_scene_sweep(scene, &probe, (fpk_vec3){0, -height, 0}, &others, &hit);
    if (status != FPK_OK) {
        return status;
    }
    transform[13] -= hit.found ? hit.t * height : height;
    fpk_scene_set_transform(scene, crate, transform);
    return fpk_scene_commit(scene);
}

int main(void) {
    const fpk_object_desc table_desc = {.shape = FPK_SHAPE_BOX, .box = {{-2, 0, -2}, {2, 1, 2}}};
    const fpk_object_desc crate_desc = {.shape = FPK_SHAPE_BOX, .box = {{0, 4, 0}, {1, 5, 1}}};
    fpk_scene *scene = NULL;
    fpk_object table = 0;
    fpk_object crate = 0;
    fpk_scene_create(NULL, &scene);
    fpk_scene_add(scene, &table_desc, &table);
    fpk_scene_add(scene, &crate_desc, &crate);
    fpk_scene_commit(scene);

    /* The clearance between the crate and whatever is nearest. */
    fpk_hit on_crate;
    fpk_hit on_other;
    fpk_scene_distance(scene, crate, 0, INFINITY, NULL, &on_crate, &on_other);
    printf("the crate is %g over the table\n", on_crate.t);

    const fpk_status status = drop(scene, crate, 10);

    /* The surface nearest a point over the crate, whose top is now at 2. */
    const fpk_vec3 point = {0.5F, 2.25F, 0.5F};
    fpk_hit nearest;
    fpk_scene_closest_points(scene, &point, 1, INFINITY, NULL, &nearest);

    /* What a ball around that point touches. */
    const fpk_object_desc ball = {.shape = FPK_SHAPE_SPHERE, .sphere = {point, 0.5F}};
    fpk_object touched[2];
    size_t touched_count = 0;
    fpk_scene_overlap(scene, &ball, NULL, touched, 2, &touched_count);

    /* The outlines in the plane x = 0.5: a rectangle for each box. */
    fpk_segment segments[16];
    size_t segment_count = 0;
    fpk_scene_section(scene, (fpk_plane){{1, 0, 0}, -0.5F}, NULL, segments, 16, &segment_count);

    fpk_scene_destroy(scene);
    const bool is_right = status == FPK_OK && on_other.object == table && is_about(on_crate.t, 3) &&
                          nearest.object == crate && is_about(nearest.t, 0.25F) &&
                          touched_count == 1 && touched[0] == crate && segment_count == 8;
    return is_right ? 0 : 1;
}
