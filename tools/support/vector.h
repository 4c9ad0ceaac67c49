/* cglm's struct API, and what the tools need beside it. A mat4s has fastpick's layout, so
 * `matrix.raw[0]` is a transform for the library. Include cglm only through this header. */
#ifndef FASTPICK_TOOLS_VECTOR_H
#define FASTPICK_TOOLS_VECTOR_H

/* With AVX, cglm aligns a matrix to 32 bytes, more than malloc gives the structs that hold one.
 * This keeps it at 16, and CGLM_ALL_UNALIGNED makes cglm's loads accept that. */
#define CGLM_ALL_UNALIGNED
#pragma push_macro("__AVX__")
#undef __AVX__
#include <cglm/types.h>
#pragma pop_macro("__AVX__")

#define CGLM_USE_ANONYMOUS_STRUCT 1 /* gives C++ the members x, y and z too */
#include <cglm/struct.h>
#include <fastpick/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RADIANS_PER_DEGREE 0.017453292519943295F

static inline vec3s to_cglm(fpk_vec3 v) {
    const vec3s result = {{v.x, v.y, v.z}};
    return result;
}

static inline fpk_vec3 to_fpk(vec3s v) {
    const fpk_vec3 result = {v.x, v.y, v.z};
    return result;
}

/* cglm squares the components in float, which overflows above 1e19 and underflows below 1e-19.
 * These work in double, so they serve any coordinate. Zero normalizes to zero. */
float vec3_length(vec3s v);
vec3s vec3_normalize(vec3s v);

#ifdef __cplusplus
}
#endif
#endif
