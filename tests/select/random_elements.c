/* Checks selections of elements on seeded random scenes. The environment variable FASTPICK_TRIALS
 * multiplies their number. */
#include "element_scenario.h"

#include "support/check.h"
#include "support/isa.h"
#include "support/jobs.h"
#include "support/runner.h"
#include "support/vec.h"
#include "support/workload.h"

#include <stdlib.h>

static void elements_agree_with_the_oracle(void) {
    size_t selected[3][3] = {{0}}; /* by kind and mode */
    for (uint64_t seed = 0; seed < scenario_count(200); seed++) {
        element_scenario test;
        element_scenario_init(&test, seed, 1 + (uint32_t)seed % 5, NULL);
        for (int look = 0; look < 9; look++) {
            test.kind = (fpk_element_kind)(look / 3);
            test.mode = (fpk_select_mode)(look % 3);
            const element_list answer = selected_elements(&test);
            const char *fault = oracle_check_elements(&test, answer);
            if (fault != NULL) {
                fail("seed %d, look %d, kind %d, mode %d: %s", (int)seed, look, test.kind,
                     test.mode, fault);
            }
            selected[test.kind][test.mode] += answer.count;
            free(answer.elements);
            element_scenario_randomize(&test);
        }
        element_scenario_free(&test);
    }
    for (size_t i = 0; i < 9; i++) {
        ASSERT_MSG(selected[i / 3][i % 3] > reduced(100), "only %zu of kind %zu in mode %zu",
                   selected[i / 3][i % 3], i / 3, i % 3);
    }
}

static bool accept_all(void *context, const fpk_hit *hit, size_t ray) {
    (void)context, (void)hit, (void)ray;
    return true;
}

/* Scales the whole scenario, and then moves it. */
static void move_scenario(scenario *test, float scale, fpk_vec3 offset) {
    const matrix change =
        matrix_then(matrix_scaling(vec(scale, scale, scale)), matrix_translation(offset));
    for (size_t i = 0; i < test->world.count; i++) {
        require_ok(tracked_scene_set_transform(
            &test->world, i, matrix_then(test->world.objects[i].transform, change)));
    }
    require_ok(fpk_scene_commit(test->world.scene));
    camera_spec *spec = &test->spec;
    spec->eye = vec_add(vec_scale(spec->eye, scale), offset);
    spec->target = vec_add(vec_scale(spec->target, scale), offset);
    spec->near_plane *= scale;
    spec->far_plane *= scale;
    spec->half_height *= spec->orthographic ? scale : 1;
    for (size_t i = 0; i < COUNT_OF(test->planes); i++) {
        test->planes[i].offset =
            test->planes[i].offset * scale -
            (float)vec3l_dot(to_vec3l(test->planes[i].normal), to_vec3l(offset));
    }
}

/* Copies of the mesh that lie within a few tolerances of it, on either side, or well clear. */
static void add_close_copies(element_scenario *test) {
    scenario *base = &test->base;
    const tracked_object target = *element_target(test);
    require_ok(tracked_scene_remove(&base->world, base->world.count - 1));
    for (int i = 0; i < 2; i++) {
        const float gap = ldexpf(1, -(int)rng_below(&base->random, 20));
        const matrix shift = matrix_translation(rng_point(&base->random, gap));
        require_ok(
            tracked_scene_add(&base->world, object_under(mesh_object(&test->shape),
                                                         matrix_then(target.transform, shift))));
    }
    require_ok(tracked_scene_add(&base->world, target));
}

static void choose_large_view(element_scenario *test, uint64_t seed) {
    static const float scales[] = {1, 1, 0x1p-13F, 0x1p17F, 1, 1, 1};
    static const float offsets[] = {0, 0, 0, 0, 30, 1000, 30000};
    scenario *base = &test->base;
    if (base->spec.orthographic && seed % 2 == 0) {
        base->spec.near_plane = -3000;
    }
    move_scenario(base, scales[seed % 7], rng_point(&base->random, offsets[seed % 7]));
    const float height = seed % 3 == 0 ? 240 : 48;
    base->spec.viewport = (fpk_rect){0, 0, 2 * height, height};
    if (test->kind == FPK_ELEMENT_VERTEX && seed % 3 == 1) {
        base->spec.viewport = (fpk_rect){0, 0, 3840, 2160};
    }
    base->camera = camera_from_spec(&base->spec);
    base->query.x_ray = false;
    base->query.accept = NULL;
    base->query.opaque_layers = 0;
    test->area = (fpk_region){.rect = base->spec.viewport};
    test->mode = FPK_SELECT_VISIBLE;
}

/* No drawn surface can hide a point if `accept` is asked about it, and a callback that refuses
 * nothing changes no answer. Lifting the whole scene to one overlay priority would turn off drawing
 * altogether, but would also spare it from the section planes, so that is tried only without them.
 */
static void expect_same_by_rays(element_scenario *test, element_list drawn, uint64_t seed) {
    scenario *base = &test->base;
    bool can_lift = base->query.clip_plane_count == 0;
    for (size_t i = 0; i < base->world.count; i++) {
        can_lift = can_lift && base->world.objects[i].desc.priority < UINT8_MAX;
    }
    for (size_t i = 0; i < base->world.count && can_lift; i++) {
        tracked_object lifted = base->world.objects[i];
        lifted.desc.priority++;
        require_ok(tracked_scene_replace(&base->world, i, lifted));
    }
    require_ok(fpk_scene_commit(base->world.scene));
    base->query.accept = can_lift ? NULL : accept_all;
    const element_list by_rays = selected_elements(test);
    ASSERT_MSG(same_elements(drawn, by_rays), "seed %d: %zu and %zu", (int)seed, drawn.count,
               by_rays.count);
    free(by_rays.elements);
}

static void drawing_occluders_changes_no_answer_on_any_isa_or_workers(void) {
    size_t selected = 0;
    job_shuffler workers = {.random = {1}};
    for (uint64_t seed = 0; seed < scenario_count(60); seed++) {
        element_scenario test;
        element_scenario_init(&test, seed, 4 + (uint32_t)seed % 19, NULL);
        if (seed % 4 == 0) {
            add_close_copies(&test);
        }
        choose_large_view(&test, seed);
        const element_list drawn = selected_elements(&test);
        for (isa_cursor isa = {0}; isa_next(&isa);) {
            test.base.query.jobs = shuffled_jobs(&workers, 2 + (uint32_t)isa.next);
            const element_list other = selected_elements(&test);
            ASSERT_MSG(same_elements(drawn, other), "seed %d, %s", (int)seed, isa.name);
            free(other.elements);
        }
        expect_same_by_rays(&test, drawn, seed);
        selected += drawn.count;
        free(drawn.elements);
        element_scenario_free(&test);
    }
    ASSERT(selected > reduced(5000) && workers.tasks > 0);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(elements_agree_with_the_oracle),
        TEST_CASE(drawing_occluders_changes_no_answer_on_any_isa_or_workers),
    };
    return run_cases(cases, COUNT_OF(cases), argc, argv);
}
