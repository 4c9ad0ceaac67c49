/* Assertions and small scenes for the ray tests. A pick made through these helpers is audited: it
 * runs on every ISA and through every query, and the oracle checks it. */
#ifndef SUPPORT_EXPECT_H
#define SUPPORT_EXPECT_H

#include "allocator.h"
#include "audit.h"
#include "check.h"
#include "isa.h"
#include "oracle.h"
#include "random_scene.h"
#include "vec.h"

#include <fastpick/fastpick.h>

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define ASSERT_STATUS(call, status) assert_status((call), (status), __FILE__, __LINE__)
#define ASSERT_OK(call) ASSERT_STATUS(call, FPK_OK)
#define ASSERT_INVALID(call) ASSERT_STATUS(call, FPK_ERROR_INVALID_ARGUMENT)

/* For an audit or an oracle's check. */
#define ASSERT_PASSES(check) assert_passes((check), __FILE__, __LINE__)

/* Within one float of `t`. */
#define ASSERT_HIT_AT(hit, t) ASSERT_PASSES(check_hit_at((hit), (t)))
#define ASSERT_MISS(hit) ASSERT_PASSES(check_miss(hit))
#define ASSERT_NEAR(a, b) ASSERT_PASSES(check_near((a), (b)))

void assert_status(fpk_status given, fpk_status expected, const char *file, int line);
void assert_passes(const char *fault, const char *file, int line);
const char *check_hit_at(fpk_hit hit, float t);
const char *check_miss(fpk_hit hit);
const char *check_near(fpk_vec3 given, fpk_vec3 expected);

extern const fpk_query culling;

geometry built(geometry shape);
geometry built_deformable(geometry shape);

/* These return a committed scene. */
tracked_scene scene_of(const tracked_object *objects, size_t count);
tracked_scene scene_with(tracked_object object);

tracked_object object_at(tracked_object object, float x, float y, float z);
tracked_object unit_sphere_at(float x, float y, float z);
tracked_object centered_box(void); /* from -1 to 1 */

fpk_hit pick(const tracked_scene *world, fpk_ray ray, const fpk_query *query);
fpk_hit pick_mesh(const geometry *shape, fpk_ray ray, const fpk_query *query);

/* Picks in a scene that holds only this object. */
fpk_hit pick_object(tracked_object object, fpk_ray ray, const fpk_query *query);

/* These are not audited. They keep a test from passing on rays that all miss. */
size_t count_mesh_hits(const geometry *shape, ray_set rays);
size_t count_scene_hits(const tracked_scene *world, ray_set rays);

/* Nodes, leaves and objects that a ray visits, on average. */
double mean_work(const tracked_scene *world, ray_set rays);

#endif
