#include "spatial/contour_solid.h"

/* A slender capsule takes up to about 200 corners. Each clip plane may add one. */
enum { MAX_ROUND_CORNERS = 256, MAX_CORNERS = MAX_ROUND_CORNERS + FPK_MAX_CLIP_PLANES };

/* How far a side may be from a round surface, as a part of the section's half width. */
#define ROUND_TOLERANCE 0.0009

/* In local space, counter-clockwise about the plane's normal. */
typedef struct outline {
    uint32_t count;
    vec3d corners[MAX_CORNERS];
    uint32_t primitives[MAX_CORNERS]; /* of the side that starts at each corner */
} outline;

/* Only rounding can make an outline so far from convex that clipping fills it. */
static void add_corner(outline *polygon, vec3d corner, uint32_t primitive) {
    if (polygon->count < MAX_CORNERS) {
        polygon->corners[polygon->count] = corner;
        polygon->primitives[polygon->count++] = primitive;
    }
}

/* ---- Boxes. */

/* Returns the edge at which a face's outline goes from above the plane to below, or -1. */
static int find_descent(const fpki_section *section, const fpki_primitive *face, vec3d *point) {
    for (uint32_t i = 0; i < face->count; i++) {
        const fpki_segment edge = fpki_primitive_edge(face, i);
        const double above = plane3d_eval(section->plane, edge.a);
        const double below = plane3d_eval(section->plane, edge.b);
        if (above > section->tolerance && below <= section->tolerance) {
            *point = fpki_segment_point((fpki_segment){edge.b, edge.a},
                                        fpki_cut_fraction(below, above, section->tolerance));
            return (int)i;
        }
    }
    return -1;
}

/* A face's side of the polygon starts at its descent, where that of the face beyond ends. */
static void outline_box(const fpki_section *section, const fpk_box *box, outline *polygon) {
    /* The face beyond each edge of each face, as fpki_box_face numbers them. */
    static const uint8_t neighbours[6][4] = {{2, 5, 3, 4}, {4, 3, 5, 2}, {4, 1, 5, 0},
                                             {0, 5, 1, 4}, {0, 3, 1, 2}, {2, 1, 3, 0}};
    vec3d starts[6];
    uint32_t next[6] = {0};
    uint32_t first = 0;
    uint32_t count = 0;
    for (uint32_t face = 6; face-- > 0;) {
        const fpki_primitive quad = fpki_box_face(box, face);
        const int edge = find_descent(section, &quad, &starts[face]);
        if (edge >= 0) {
            next[neighbours[face][edge]] = face;
            first = face;
            count++;
        }
    }
    for (uint32_t face = first; polygon->count < count; face = next[face]) {
        add_corner(polygon, starts[face], face);
    }
}

/* ---- Spheres and capsules. A capsule is a moving sphere, so its section is a moving disc. */

typedef struct disc_path {
    vec3d normal;        /* of unit length */
    vec3d start, travel; /* of the disc's centre, in the plane */
    double height, rise; /* of the sphere's centre, over the plane */
    double radius;       /* of the sphere */
} disc_path;

static disc_path disc_path_make(plane3d plane, fpk_capsule capsule) {
    plane = plane3d_scale(plane, 1 / vec3d_length(plane.normal));
    const vec3d a = vec3d_from(capsule.a);
    const vec3d axis = vec3d_sub(vec3d_from(capsule.b), a);
    const double height = plane3d_eval(plane, a);
    const double rise = vec3d_dot(plane.normal, axis);
    return (disc_path){plane.normal,
                       vec3d_add_scaled(a, plane.normal, -height),
                       vec3d_add_scaled(axis, plane.normal, -rise),
                       height,
                       rise,
                       capsule.radius};
}

static double disc_radius(const disc_path *path, double s) {
    const double height = path->height + s * path->rise;
    return sqrt(fpki_max((path->radius - height) * (path->radius + height), 0));
}

/* Returns the place, from 0 to 1, at which the sphere's centre is nearest to a height. */
static double place_at_height(const disc_path *path, double height) {
    return fpki_min(fpki_max((height - path->height) / path->rise, 0), 1);
}

/* Returns the section's farthest point along a unit direction in the plane. A disc's reach is
 * concave in its place, so the best place is where the derivative vanishes, or the nearer end. */
static vec3d support_point(const disc_path *path, vec3d direction) {
    const double advance = vec3d_dot(direction, path->travel);
    double s = advance > 0;
    if (path->rise != 0) {
        const double sine = advance / sqrt(advance * advance + path->rise * path->rise);
        s = place_at_height(path, path->radius * (path->rise > 0 ? sine : -sine));
    }
    return vec3d_add_scaled(vec3d_add_scaled(path->start, path->travel, s), direction,
                            disc_radius(path, s));
}

/* Splits each side at the support point beyond it, until that is within the tolerance. The corners
 * that lie ahead wait on a stack, and the last of them is the first again. */
static void refine(const disc_path *path, double tolerance, outline *ahead, outline *polygon) {
    add_corner(polygon, ahead->corners[0], 0);
    while (ahead->count > 0) {
        const vec3d from = polygon->corners[polygon->count - 1];
        const vec3d to = ahead->corners[ahead->count - 1];
        const vec3d outwards = vec3d_normalize(vec3d_cross(vec3d_sub(to, from), path->normal));
        const vec3d farthest = support_point(path, outwards);
        if (vec3d_dot(vec3d_sub(farthest, from), outwards) > tolerance &&
            polygon->count + ahead->count <= MAX_ROUND_CORNERS) {
            add_corner(ahead, farthest, 0);
        } else if (--ahead->count > 0) {
            add_corner(polygon, to, 0);
        }
    }
}

/* Turns a radius by 4.5 degrees a step, which leaves each side within 0.08% of the circle. */
static void outline_circle(vec3d center, vec3d u, vec3d v, outline *polygon) {
    const double cosine = 0.996917333733128;
    const double sine = 0.07845909572784494;
    double x = 1;
    double y = 0;
    for (uint32_t i = 0; i < 80; i++) {
        add_corner(polygon, vec3d_add_scaled(vec3d_add_scaled(center, u, x), v, y), 0);
        const double turned_x = x * cosine - y * sine;
        y = x * sine + y * cosine;
        x = turned_x;
    }
}

static void outline_round(plane3d plane, fpk_capsule capsule, outline *polygon, outline *scratch) {
    const disc_path path = disc_path_make(plane, capsule);
    const double half_width = disc_radius(&path, place_at_height(&path, 0));
    if (!(half_width > 0)) {
        return;
    }
    const vec3d n = path.normal;
    const vec3d u =
        vec3d_normalize(fabs(n.x) > fabs(n.z) ? (vec3d){-n.y, n.x, 0} : (vec3d){0, -n.z, n.y});
    if (vec3d_sum_norm(path.travel) == 0) {
        outline_circle(path.start, vec3d_scale(u, half_width),
                       vec3d_scale(vec3d_cross(n, u), half_width), polygon);
        return;
    }
    /* The first corners are the support points along three directions, 120 degrees apart. */
    const vec3d v = vec3d_scale(vec3d_cross(n, u), sqrt(0.75));
    scratch->count = 0;
    add_corner(scratch, support_point(&path, u), 0);
    add_corner(scratch, support_point(&path, vec3d_sub(vec3d_scale(u, -0.5), v)), 0);
    add_corner(scratch, support_point(&path, vec3d_add(vec3d_scale(u, -0.5), v)), 0);
    const double rounding = 0x1p-40 * (vec3d_max_norm(path.start) + vec3d_max_norm(path.travel));
    refine(&path, fpki_max(ROUND_TOLERANCE * half_width, rounding), scratch, polygon);
}

/* ---- Clipping and listing. */

static void clip_outline(const outline *whole, plane3d plane, outline *kept) {
    kept->count = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        const fpki_segment side = {whole->corners[i],
                                   whole->corners[fpki_next_corner(i, whole->count)]};
        const double at_a = plane3d_eval(plane, side.a);
        const double at_b = plane3d_eval(plane, side.b);
        if (at_a >= 0) {
            add_corner(kept, side.a, whole->primitives[i]);
        }
        if ((at_a >= 0) != (at_b >= 0)) {
            add_corner(kept, fpki_segment_point(side, at_a / (at_a - at_b)),
                       at_a >= 0 ? UINT32_MAX : whole->primitives[i]);
        }
    }
}

static void append_outline(const fpki_contour_plane *plane, const outline *polygon,
                           fpki_contour_output *output) {
    const fpki_affine_f64 *transform = &plane->object->instance.transform;
    fpk_segment segment = {.object = output->object};
    for (uint32_t i = 0, corner = 0; polygon->count > 0 && i <= polygon->count; i++) {
        segment.a = segment.b;
        segment.b = vec3d_round(fpki_point_to_world(transform, polygon->corners[corner]));
        if (i > 0 && !fpki_same_position(&segment.a, &segment.b)) {
            if (output->count < output->capacity) {
                output->segments[output->count] = segment;
            }
            output->count++;
        }
        const uint32_t side =
            plane->is_reversed ? (corner > 0 ? corner : polygon->count) - 1 : corner;
        segment.primitive = polygon->primitives[side];
        corner = plane->is_reversed ? side : fpki_next_corner(corner, polygon->count);
    }
}

void fpki_append_solid_contour(const fpki_contour_plane *plane, fpki_contour_output *output) {
    const fpki_instance *instance = &plane->object->instance;
    const fpki_clip_planes *clip = &plane->object->clip;
    outline polygons[2];
    polygons[0].count = 0;
    if (fpki_object_is_round(instance->object)) {
        outline_round(plane->section.plane, fpki_instance_capsule(instance), &polygons[0],
                      &polygons[1]);
    } else {
        outline_box(&plane->section, &instance->details->box, &polygons[0]);
    }
    for (uint32_t i = 0; i < clip->count; i++) {
        clip_outline(&polygons[i % 2], clip->planes[i], &polygons[(i + 1) % 2]);
    }
    append_outline(plane, &polygons[clip->count % 2], output);
}
