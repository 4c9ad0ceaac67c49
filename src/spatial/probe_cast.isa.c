#include "spatial/probe_cast.h"

#include "mesh/traverse.h"
#include "spatial/swept_slabs.h"

typedef struct mesh_cast {
    fpki_swept_slabs slabs;
    const fpki_moving_probe *moving;
    fpki_linear_path path; /* shortened to the first contact so far */
    const fpki_convex_set *fixed;
    fpki_contact contact;
    uint32_t primitive; /* of that contact; UINT32_MAX before the first */
} mesh_cast;

/* A part that has lost half its margin must rise. Any other is stopped only if it would go on to
 * lose three quarters. */
static bool cast_part(const fpki_moving_probe *moving, const fpki_convex_set *part,
                      const fpki_linear_path *path, const fpki_convex_set *fixed,
                      fpki_contact *contact) {
    if (!fpki_gjk_cast(part, path, fixed, contact)) {
        return false;
    }
    if (path->margin == 0 || vec3d_sum_norm(contact->normal) == 0) {
        return true;
    }
    fpki_contact unused;
    if (contact->t == 0 &&
        fpki_gjk_cast(part, &(fpki_linear_path){.margin = path->margin / 2}, fixed, &unused)) {
        const bool rises = fpki_motion_rises(moving, contact->normal);
        contact->normal = fpki_lifting_normal(moving, contact->normal);
        return !rises;
    }
    fpki_linear_path extended = fpki_extended_path(moving, contact->t, path->margin);
    extended.margin = path->margin / 4;
    return fpki_gjk_cast(part, &extended, fixed, &unused);
}

/* Writes the axes along which the fixed set is tight, and returns their number. */
static uint32_t own_axes(const fpki_convex_set *set, vec3d axes[3]) {
    if (set->polygon.count == 0) {
        for (size_t axis = 0; axis < 3; axis++) {
            axes[axis] = fpki_face_axis(&set->transform, axis);
        }
        return 3;
    }
    if (set->polygon.count < 3) {
        return 0;
    }
    const vec3d *corners = set->polygon.corners;
    axes[0] = vec3d_cross(vec3d_sub(corners[1], corners[0]), vec3d_sub(corners[2], corners[0]));
    return 1;
}

static void make_slabs(const fpki_probe *probe, const fpki_linear_path *path,
                       const fpki_convex_set *fixed, fpki_swept_slabs *slabs) {
    fpki_affine_f64 frame = probe->transform;
    frame.translation = vec3d_add(frame.translation, path->offset);
    const vec3d reverse = vec3d_scale(path->motion, -1);
    const double t_max = fpki_max(path->t_max, 1);
    fpki_swept_slabs_start(slabs, &frame, fixed, path->margin, reverse, t_max);
    vec3d axes[3];
    const uint32_t count = own_axes(fixed, axes);
    for (uint32_t i = 0; i < count; i++) {
        fpki_swept_slabs_add(slabs, &frame, fpki_axis_interval_of(fixed, path->margin, axes[i]),
                             reverse, t_max);
    }
}

static uint32_t test_node(void *data, const fpki_bvh_node *node, uint32_t lanes, float limit,
                          float keys[FPKI_BVH_WIDTH]) {
    const mesh_cast *cast = data;
    return lanes & fpki_swept_slabs_test(&cast->slabs, node, limit, keys);
}

/* A tie goes to the probe's smaller primitive, so that its BVH does not decide the contact. */
static float visit_primitive(void *data, const fpki_primitive *primitive, float limit) {
    mesh_cast *cast = data;
    if (cast->contact.t == 0 && primitive->id > cast->primitive) {
        return limit;
    }
    fpki_convex_set part;
    fpki_contact contact;
    (void)fpki_convex_set_of_primitive(&part, primitive, NULL, 0, &cast->moving->probe->transform);
    if (!cast_part(cast->moving, &part, &cast->path, cast->fixed, &contact) ||
        contact.t > cast->contact.t ||
        (contact.t == cast->contact.t && primitive->id > cast->primitive)) {
        return limit;
    }
    cast->contact = contact;
    cast->primitive = primitive->id;
    const float shorter = fpki_limit_after(contact.t);
    cast->path.t_max = fpki_min(cast->path.t_max, shorter);
    return shorter;
}

bool fpki_cast_probe(const fpki_moving_probe *moving, const fpki_linear_path *path,
                     const fpki_convex_set *fixed, fpki_contact *contact) {
    const fpki_probe *probe = moving->probe;
    if (probe->mesh == NULL) {
        return cast_part(moving, &probe->hull, path, fixed, contact);
    }
    mesh_cast cast = {.moving = moving,
                      .path = *path,
                      .fixed = fixed,
                      .contact = {.t = INFINITY},
                      .primitive = UINT32_MAX};
    make_slabs(probe, path, fixed, &cast.slabs);
    (void)fpki_mesh_traverse_primitives(probe->mesh, (fpki_primitive_filter){0}, FPKI_NEAREST_FIRST,
                                        fpki_limit_after(path->t_max), test_node, visit_primitive,
                                        &cast);
    *contact = cast.contact;
    return cast.primitive != UINT32_MAX;
}

typedef struct entry_search {
    fpki_swept_slabs slabs;
    float earliest;
} entry_search;

/* A leaf's key is all that is wanted of it, so none is entered. */
static uint32_t test_for_entry(void *data, const fpki_bvh_node *node, uint32_t lanes, float limit,
                               float keys[FPKI_BVH_WIDTH]) {
    (void)limit;
    entry_search *search = data;
    uint32_t inner_nodes = 0;
    if (search->earliest > 0) {
        lanes &= fpki_swept_slabs_test(&search->slabs, node, search->earliest, keys);
        for (; lanes != 0; lanes &= lanes - 1) {
            const uint32_t lane = fpki_lowest_bit(lanes);
            if (fpki_is_node(node->children[lane])) {
                inner_nodes |= 1U << lane;
            } else if (keys[lane] < search->earliest) {
                search->earliest = keys[lane];
            }
        }
    }
    return inner_nodes;
}

static float skip_leaf(void *data, fpki_leaf leaf, float limit) {
    (void)data;
    (void)leaf;
    return limit;
}

float fpki_mesh_probe_entry_time(const fpki_moving_probe *moving, const fpki_convex_set *fixed,
                                 float limit) {
    entry_search search = {.earliest = limit};
    const fpki_linear_path path = {
        .motion = moving->motion, .t_max = limit, .margin = moving->margin};
    make_slabs(moving->probe, &path, fixed, &search.slabs);
    (void)fpki_mesh_traverse(moving->probe->mesh, FPKI_NEAREST_FIRST, limit, test_for_entry,
                             skip_leaf, &search);
    return search.earliest;
}
