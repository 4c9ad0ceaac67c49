/* Decides, in double, the triangles of a leaf that leaf_test.h could not cull. */
#ifndef FPK_RAYCAST_LEAF_CONFIRM_H
#define FPK_RAYCAST_LEAF_CONFIRM_H

#include "core/isa.h"
#include "geometry/triangle.h"
#include "raycast/leaf_test.h"
#include "raycast/search.h"

#define fpki_confirm_several FPKI_PER_ISA(fpki_confirm_several)

FPKI_INLINE fpki_triangle_setup fpki_leaf_triangle_setup(fpki_leaf leaf, uint32_t lane,
                                                         const f64x4 *origin) {
    fpk_vec3 corners[3];
    fpki_leaf_triangle(leaf, lane, corners);
    return fpki_triangle_setup_make(corners, vec3d4_broadcast_from(origin));
}

/* Offers the search one triangle's hit, and returns true if that is the closest so far. `ray` is in
 * the instance's space. */
FPKI_INLINE bool fpki_confirm_triangle(fpki_ray_search *search, const fpki_ray_instance *instance,
                                       const fpki_ray_f64 *ray, fpki_node_ref ref, fpki_leaf leaf,
                                       uint32_t lane) {
    const fpki_triangle_setup setup = fpki_leaf_triangle_setup(leaf, lane, &ray->origin);
    const f64x4 solution = fpki_triangle_solve(&setup, vec3d4_broadcast_from(&ray->direction));
    if (FPKI_UNLIKELY(!fpki_triangle_is_well_conditioned(&setup) ||
                      !fpki_is_well_inside(solution))) {
        return fpki_search_triangle(search, instance, ref, lane);
    }
    return fpki_search_offer(
        search, instance,
        fpki_triangle_intersection(&setup, solution, fpki_leaf_primitive_id(leaf, lane)));
}

/* fpki_confirm_lanes for two lanes or more. */
bool fpki_confirm_several(fpki_ray_search *search, const fpki_ray_instance *instance,
                          const fpki_ray_f64 *ray, const fpki_shear *shear, fpki_node_ref ref,
                          uint32_t lanes, fpki_hit_mode mode);

/* Confirms a leaf's `lanes`, and returns true if one is the closest hit so far. There is mostly
 * just one, and a loop here would cost the caller its registers. */
FPKI_INLINE bool fpki_confirm_lanes(fpki_ray_search *search, const fpki_ray_instance *instance,
                                    const fpki_ray_f64 *ray, const fpki_shear *shear,
                                    fpki_node_ref ref, fpki_leaf leaf, uint32_t lanes,
                                    fpki_hit_mode mode) {
    return FPKI_UNLIKELY((lanes & (lanes - 1)) != 0)
               ? fpki_confirm_several(search, instance, ray, shear, ref, lanes, mode)
               : fpki_confirm_triangle(search, instance, ray, ref, leaf, fpki_lowest_bit(lanes));
}

#endif
