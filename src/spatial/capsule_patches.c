#include "spatial/capsule_patches.h"

#include "bvh/traverse.h"

/* Each subdivision quarters the tessellation error, so after this many it is under 2^-27 of the
 * radius, which is less than the radius's own rounding. */
enum { MAX_SUBDIVISIONS = 14 };

typedef struct patch_traversal {
    fpki_patch_test *test;
    void *query;
    const fpki_eye *eye; /* in local space; NULL unless back faces are culled */
    float limit;
} patch_traversal;

/* A hemispherical cap, or the cylinder between the caps. */
typedef struct capsule_part {
    vec3d ends[2]; /* a cap has only the first, which is its centre */
    vec3d axis;    /* as in fpki_tessellation_error */
    double radius;
    plane3d front_side;
    bool is_cylinder;
} capsule_part;

/* A patch, given by the unit normals at its corners: three on a cap, and two on the cylinder. */
typedef struct patch_normals {
    vec3d normals[3];
} patch_normals;

static double distance_squared(vec3d a, vec3d b) {
    const vec3d side = vec3d_sub(a, b);
    return vec3d_dot(side, side);
}

static fpki_capsule_patch make_patch(const capsule_part *part, const vec3d n[3], uint32_t level) {
    fpki_capsule_patch patch = {.primitive.count = part->is_cylinder ? 4 : 3,
                                .front_side = part->front_side};
    vec3d *corners = patch.primitive.corners;
    corners[0] = vec3d_add_scaled(part->ends[0], n[0], part->radius);
    corners[1] = vec3d_add_scaled(part->ends[0], n[1], part->radius);
    double longest = distance_squared(n[0], n[1]);
    if (part->is_cylinder) {
        corners[2] = vec3d_add_scaled(part->ends[1], n[1], part->radius);
        corners[3] = vec3d_add_scaled(part->ends[1], n[0], part->radius);
    } else {
        corners[2] = vec3d_add_scaled(part->ends[0], n[2], part->radius);
        longest =
            fpki_max(longest, fpki_max(distance_squared(n[1], n[2]), distance_squared(n[2], n[0])));
    }
    /* A triangle of unit vectors whose longest side squared is L stays at least sqrt(1 - L / 3)
     * from the centre. */
    patch.error = (fpki_tessellation_error){
        part->ends[0], part->axis, level < MAX_SUBDIVISIONS ? 1 - sqrt(1 - longest / 3) : 0};
    return patch;
}

static vec3d bisector(vec3d a, vec3d b) {
    return vec3d_normalize(vec3d_add(a, b));
}

/* Each child starts with a new corner, since a query may test a patch's first corner alone. */
static uint32_t subdivide(const capsule_part *part, const vec3d n[3], patch_normals children[4]) {
    const vec3d ab = bisector(n[0], n[1]);
    if (part->is_cylinder) {
        children[0] = (patch_normals){{ab, n[0]}};
        children[1] = (patch_normals){{ab, n[1]}};
        return 2;
    }
    const vec3d bc = bisector(n[1], n[2]);
    const vec3d ca = bisector(n[2], n[0]);
    children[0] = (patch_normals){{ab, n[1], bc}};
    children[1] = (patch_normals){{bc, n[2], ca}};
    children[2] = (patch_normals){{ca, n[0], ab}};
    children[3] = (patch_normals){{ab, bc, ca}};
    return 4;
}

static void traverse_patches(patch_traversal *state, const capsule_part *part,
                             const patch_normals *patches, uint32_t count, uint32_t level) {
    float keys[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (uint32_t i = 0; i < count && state->limit > FPKI_STOP; i++) {
        const fpki_capsule_patch patch = make_patch(part, patches[i].normals, level);
        keys[i] = state->test(state->query, &patch, &state->limit);
    }
    while (level < MAX_SUBDIVISIONS) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < count; i++) {
            best = keys[i] < keys[best] ? i : best;
        }
        if (!(keys[best] < state->limit)) {
            return;
        }
        keys[best] = INFINITY;
        patch_normals children[4];
        const uint32_t child_count = subdivide(part, patches[best].normals, children);
        traverse_patches(state, part, children, child_count, level + 1);
    }
}

/* The point centre + radius * n faces the eye if n . (eye - centre) > radius * weight, which is a
 * half-space. On the cylinder n is perpendicular to the axis, so the axial part drops out. */
static plane3d front_side(const capsule_part *part, const fpki_eye *eye) {
    const vec3d offset = fpki_direction_to_eye(eye, part->ends[0]);
    const vec3d normal = vec3d_add_scaled(offset, part->axis, -vec3d_dot(offset, part->axis));
    return (plane3d){normal,
                     -vec3d_dot(normal, part->ends[0]) - eye->weight * part->radius * part->radius};
}

static void traverse_part(patch_traversal *state, capsule_part part, vec3d pole,
                          const vec3d equator[4]) {
    part.front_side = state->eye != NULL ? front_side(&part, state->eye) : (plane3d){{0, 0, 0}, 1};
    patch_normals quarters[4];
    for (uint32_t i = 0; i < 4; i++) {
        quarters[i] = (patch_normals){{equator[i], equator[(i + 1) % 4], pole}};
    }
    traverse_patches(state, &part, quarters, 4, 0);
}

float fpki_traverse_capsule_patches(const fpki_instance *instance, const fpki_eye *eye, float limit,
                                    fpki_patch_test *test, void *query) {
    const fpk_capsule capsule = fpki_instance_capsule(instance);
    const vec3d a = vec3d_from(capsule.a);
    const vec3d b = vec3d_from(capsule.b);
    const bool has_cylinder = distance_squared(a, b) > 0;
    const vec3d pole = has_cylinder ? vec3d_normalize(vec3d_sub(b, a)) : (vec3d){0, 0, 1};
    const vec3d other = fabs(pole.x) < 0.5 ? (vec3d){1, 0, 0} : (vec3d){0, 1, 0};
    const vec3d east = vec3d_normalize(vec3d_cross(other, pole));
    const vec3d north = vec3d_cross(pole, east);
    const vec3d equator[4] = {east, north, vec3d_scale(east, -1), vec3d_scale(north, -1)};

    fpki_eye local_eye;
    patch_traversal state = {test, query, NULL, limit};
    if (instance->culls_back_faces) {
        local_eye = fpki_instance_local_eye(instance, *eye);
        state.eye = &local_eye;
    }
    if (has_cylinder) {
        const capsule_part cylinder = {
            .ends = {a, b}, .axis = pole, .radius = capsule.radius, .is_cylinder = true};
        traverse_part(&state, cylinder, pole, equator);
    }
    capsule_part cap = {.ends = {a}, .radius = capsule.radius};
    traverse_part(&state, cap, vec3d_scale(pole, -1), equator);
    cap.ends[0] = b;
    traverse_part(&state, cap, pole, equator);
    return state.limit;
}
