#include "spatial/probe.h"

#include "scene/object_desc.h"

static fpki_solid hull_of(const fpk_object_desc *desc) {
    switch (desc->shape) {
    case FPK_SHAPE_MESH:
        return (fpki_solid){.is_box = true, .box = desc->mesh->storage.bounds};
    case FPK_SHAPE_BOX:
        return (fpki_solid){.is_box = true, .box = desc->box};
    case FPK_SHAPE_SPHERE:
        return (fpki_solid){
            .capsule = {desc->sphere.center, desc->sphere.center, desc->sphere.radius}};
    default:
        return (fpki_solid){.capsule = desc->capsule};
    }
}

fpk_status fpki_probe_make(const fpk_object_desc *desc, fpki_probe *probe) {
    if (desc == NULL || !fpki_desc_shape_is_valid(desc)) {
        return FPK_ERROR_INVALID_ARGUMENT;
    }
    fpki_affine_f32 matrix;
    const fpk_status status = fpki_check_desc_transform(desc, NULL, &matrix);
    if (status != FPK_OK) {
        return status;
    }
    probe->mesh = desc->shape == FPK_SHAPE_MESH ? desc->mesh : NULL;
    fpki_affine packed;
    fpki_affine_f32_store(&matrix, &packed);
    probe->transform = fpki_affine_f64_load(&packed);
    const fpki_solid hull = hull_of(desc);
    /* A mesh's exact bounds do not depend on its BVH, as its padded ones do. */
    probe->local_bounds =
        hull.is_box ? fpki_box_sphere_of_box(hull.box) : fpki_desc_local_bounds(desc);
    (void)fpki_convex_set_of_solid(&probe->hull, &hull, &probe->transform);
    return FPK_OK;
}
