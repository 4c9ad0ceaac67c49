/* The float test that spares the general traversal most back faces. */
#include "mesh/traverse.h"

#include "support/rng.h"
#include "support/vec.h"
#include "support/vec3l.h"

#include <criterion/criterion.h>

/* The triangle's plane misses the eye by about `tilt` of the triangle's size. */
static void expect_only_a_back_face_culled(rng *random, float scale, float tilt, size_t *culled) {
    const fpk_vec3 eye = rng_point(random, scale * (rng_one_in(random, 2) ? 1.0F : 100.0F));
    const bool is_perspective = rng_one_in(random, 2);
    const fpk_vec3 a = vec_add(eye, rng_point(random, scale));
    const fpk_vec3 b = vec_add(a, rng_point(random, scale));
    const fpk_vec3 view = is_perspective ? vec_sub(eye, a) : rng_point(random, scale);
    const fpk_vec3 c = vec_add(vec_add(a, vec_scale(view, 0.5F)), rng_point(random, tilt * scale));
    const vec3x8 corners[3] = {vec3x8_splat(a), vec3x8_splat(b), vec3x8_splat(c)};
    const fpki_eye viewpoint = {vec3d_from(is_perspective ? eye : view), is_perspective};
    if (fpki_certain_back_faces(corners, &viewpoint) != 0) {
        const vec3l normal =
            vec3l_cross(vec3l_sub(to_vec3l(b), to_vec3l(a)), vec3l_sub(to_vec3l(c), to_vec3l(a)));
        const vec3l to_eye =
            is_perspective ? vec3l_sub(to_vec3l(eye), to_vec3l(a)) : to_vec3l(view);
        cr_assert(vec3l_dot(normal, to_eye) < 0, "scale %g, tilt %g", (double)scale, (double)tilt);
        ++*culled;
    }
}

Test(back_faces, floats_cull_no_front_face_however_nearly_edge_on) {
    rng random = {1};
    for (int power = -120; power <= 100; power += 10) {
        size_t culled = 0;
        for (int i = 0; i < 3000; i++) {
            expect_only_a_back_face_culled(&random, ldexpf(1, power), ldexpf(1, -(i % 30)),
                                           &culled);
        }
        cr_expect(abs(power) > 20 || culled > 300, "only %zu culled at 2^%d", culled, power);
    }
}
