/* Spheres and capsules as trees of flat patches, split only where a query cannot yet decide. That
 * lets one polygon test serve every shape, with any section planes. Each split leaves a quarter of
 * the bulge, so the work is a few patches a level. */
#include "spatial/instance_traverse.h"

/* The bulge is then under 2^-27 of the radius: less than the radius's own rounding. */
enum { MOST_SPLITS = 14 };

/* A cap or the tube between the caps. */
typedef struct part {
    fpki_guide *guide;
    vec3d ends[2]; /* a cap's centre is the first */
    vec3d axis;    /* as in fpki_tessellation_error */
    double radius;
    plane3d facing;
    bool tube;
} part;

/* A patch, by the normals at its corners: three on a cap, two on the tube. */
typedef struct sector {
    vec3d normals[3];
} sector;

static double distance_squared(vec3d a, vec3d b) {
    const vec3d side = vec3d_sub(a, b);
    return vec3d_dot(side, side);
}

static float rank_sector(const part *shape, const sector *area, uint32_t splits) {
    const vec3d *n = area->normals;
    fpki_capsule_patch patch = {.primitive.count = shape->tube ? 4 : 3, .facing = shape->facing};
    vec3d *corners = patch.primitive.corners;
    corners[0] = vec3d_add_scaled(shape->ends[0], n[0], shape->radius);
    corners[1] = vec3d_add_scaled(shape->ends[0], n[1], shape->radius);
    double longest = distance_squared(n[0], n[1]);
    if (shape->tube) {
        corners[2] = vec3d_add_scaled(shape->ends[1], n[1], shape->radius);
        corners[3] = vec3d_add_scaled(shape->ends[1], n[0], shape->radius);
    } else {
        corners[2] = vec3d_add_scaled(shape->ends[0], n[2], shape->radius);
        longest =
            fpki_max(longest, fpki_max(distance_squared(n[1], n[2]), distance_squared(n[2], n[0])));
    }
    /* No point between unit vectors with that longest side is nearer to zero than the root. */
    patch.tessellation_error = (fpki_tessellation_error){
        shape->ends[0], shape->axis, splits < MOST_SPLITS ? 1 - sqrt(1 - longest / 3) : 0};
    return shape->guide->rank_patch(shape->guide, &patch);
}

static vec3d halfway(vec3d a, vec3d b) {
    return vec3d_normalize(vec3d_add(a, b));
}

/* The new corners come first, since a guide may try a patch's first corner alone. */
static uint32_t split(const part *shape, const sector *area, sector children[4]) {
    const vec3d *n = area->normals;
    const vec3d ab = halfway(n[0], n[1]);
    if (shape->tube) {
        children[0] = (sector){{ab, n[0]}};
        children[1] = (sector){{ab, n[1]}};
        return 2;
    }
    const vec3d bc = halfway(n[1], n[2]);
    const vec3d ca = halfway(n[2], n[0]);
    children[0] = (sector){{ab, n[1], bc}};
    children[1] = (sector){{bc, n[2], ca}};
    children[2] = (sector){{ca, n[0], ab}};
    children[3] = (sector){{ab, bc, ca}};
    return 4;
}

static void open_sectors(const part *shape, const sector *areas, uint32_t count, uint32_t splits) {
    float keys[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (uint32_t i = 0; i < count && shape->guide->limit > -INFINITY; i++) {
        keys[i] = rank_sector(shape, &areas[i], splits);
    }
    while (splits < MOST_SPLITS) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < count; i++) {
            best = keys[i] < keys[best] ? i : best;
        }
        if (!(keys[best] < shape->guide->limit)) {
            return;
        }
        keys[best] = INFINITY;
        sector children[4];
        const uint32_t child_count = split(shape, &areas[best], children);
        open_sectors(shape, children, child_count, splits + 1);
    }
}

/* The point centre + radius * n faces the eye if n . (eye - centre) > radius * weight, which is a
 * plane. On the tube, n is across the axis, so only that part of the eye's offset counts. */
static plane3d facing_plane(const part *shape, const fpki_eye *eye) {
    const vec3d offset = fpki_direction_to_eye(eye, shape->ends[0]);
    const vec3d normal = vec3d_add_scaled(offset, shape->axis, -vec3d_dot(offset, shape->axis));
    return (plane3d){normal, -vec3d_dot(normal, shape->ends[0]) -
                                 eye->weight * shape->radius * shape->radius};
}

static void open_part(part shape, const fpki_instance *instance, vec3d pole,
                      const vec3d equator[4]) {
    shape.facing = (plane3d){{0, 0, 0}, 1};
    if (instance->culled) {
        const fpki_eye eye = fpki_instance_eye(instance);
        shape.facing = facing_plane(&shape, &eye);
    }
    sector quarters[4];
    for (uint32_t i = 0; i < 4; i++) {
        quarters[i] = (sector){{equator[i], equator[(i + 1) % 4], pole}};
    }
    open_sectors(&shape, quarters, 4, 0);
}

void fpki_descend_patches(fpki_guide *guide, const fpki_instance *instance) {
    const fpk_capsule capsule = fpki_instance_capsule(instance);
    const vec3d a = vec3d_from(capsule.a);
    const vec3d b = vec3d_from(capsule.b);
    const bool has_tube = distance_squared(a, b) > 0;
    const vec3d pole = has_tube ? vec3d_normalize(vec3d_sub(b, a)) : (vec3d){0, 0, 1};
    const vec3d other = fabs(pole.x) < 0.5 ? (vec3d){1, 0, 0} : (vec3d){0, 1, 0};
    const vec3d east = vec3d_normalize(vec3d_cross(other, pole));
    const vec3d north = vec3d_cross(pole, east);
    const vec3d equator[4] = {east, north, vec3d_scale(east, -1), vec3d_scale(north, -1)};

    const part tube = {
        .guide = guide, .ends = {a, b}, .axis = pole, .radius = capsule.radius, .tube = true};
    if (has_tube) {
        open_part(tube, instance, pole, equator);
    }
    part cap = {.guide = guide, .ends = {a}, .radius = capsule.radius};
    open_part(cap, instance, vec3d_scale(pole, -1), equator);
    cap.ends[0] = b;
    open_part(cap, instance, pole, equator);
}
