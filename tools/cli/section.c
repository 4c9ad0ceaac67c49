/* One query has a float's precision at its distance from its origin, and a plane may cut sites that
 * are far apart. So each object is cut by itself, at its own origin. */
#include "commands.h"
#include "contours.h"
#include "model/affine.h"
#include "report.h"
#include "shade.h"
#include "support/file.h"
#include "support/view.h"
#include "svg.h"
#include "terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct section {
    const world *opened;
    world_plane plane;
    fpk_vec3d origin, right, down; /* the page's, in world space */
    fpk_scene *scene;              /* holds the object that is being cut */
    fpk_segment *segments;         /* of one node; `object` is the model's number */
    size_t segment_count, segment_capacity;
    svg_drawing drawing;
    uint64_t group_count, closed_count, open_count;
} section;

/* The page is seen from the plane's positive side. An elevation has `up` at the top, and a plan has
 * the same axis to the right as a picture from --orbit 0,90. */
static void orient_page(section *job, vec3s up) {
    const fpk_vec3d normal = vec3d_normalize(job->plane.normal);
    fpk_vec3d right = vec3d_cross(vec3d_normalize(vec3d_from_float(to_fpk(up))), normal);
    if (vec3d_max_abs(right) < 1e-4) {
        right = vec3d_from_float(to_fpk(view_right_axis(up)));
    }
    job->down = vec3d_normalize(vec3d_cross(right, normal));
    job->right = vec3d_cross(normal, job->down);
}

/* The page's zero is the point of the plane nearest `anchor`. */
static void place_page(section *job, fpk_vec3d anchor) {
    const fpk_vec3d normal = job->plane.normal;
    const double height = vec3d_dot(normal, anchor) + job->plane.offset;
    job->origin = vec3d_add_scaled(anchor, -height / vec3d_dot(normal, normal), normal);
}

static number page_coordinate(fpk_vec3d axis, fpk_vec3d object_origin, fpk_vec3 point,
                              double least_size) {
    const double offset = vec3d_dot(axis, vec3d_from_float(point));
    return (number){vec3d_dot(axis, object_origin) + offset,
                    number_float_tolerance(fmax(fabs(offset), least_size))};
}

static void draw_point(section *job, size_t object, fpk_vec3 point, bool starts_contour) {
    const fpk_vec3d from =
        vec3d_subtract(job->opened->source.instances[object].origin, job->origin);
    const double least_size = job->opened->origin_spacing;
    const svg_point on_page = {page_coordinate(job->right, from, point, least_size),
                               page_coordinate(job->down, from, point, least_size)};
    svg_add_point(&job->drawing, on_page, starts_contour);
}

static void draw_contour(section *job, size_t object, const chain *head) {
    for (const chain *each = head; each; each = each->next) {
        for (const fpk_segment *at = each->first; at <= each->last; at++) {
            draw_point(job, object, at->a, at == head->first);
        }
        if (!head->closed || !same_point(each->last->b, head->first->a)) {
            draw_point(job, object, each->last->b, false);
        }
    }
    if (head->closed) {
        svg_close_contour(&job->drawing);
    }
}

/* The closed contours share one path, so that some can be the holes of others. Returns how many it
 * drew. */
static uint64_t draw_path(section *job, size_t object, const chain_list *chains, bool closed) {
    uint64_t count = 0;
    for (const chain *each = chains->items; each < chains->items + chains->count; each++) {
        if (each->starts_contour && each->closed == closed) {
            if (count++ == 0) {
                svg_begin_path(&job->drawing, closed);
            }
            draw_contour(job, object, each);
        }
    }
    if (count > 0) {
        svg_end_path(&job->drawing);
    }
    return count;
}

static void draw_group(section *job, size_t object, const chain_list *chains) {
    const model_instance *instance = &job->opened->source.instances[object];
    if (job->group_count++ == 0) { /* viewers draw in floats too */
        place_page(job, world_origin_near(job->opened, instance->origin));
    }
    svg_begin_group(&job->drawing, object, instance->name, object_color(object));
    job->closed_count += draw_path(job, object, chains, true);
    job->open_count += draw_path(job, object, chains, false);
    svg_end_group(&job->drawing);
}

/* Draws the segments as one group if they are one object's or one solid's, else one an object. */
static bool draw_objects(section *job, const fpk_segment *segments, size_t count) {
    const chain_list chains = contours_join(segments, count);
    if (!chains.items) {
        return false;
    }
    const bool is_one_group =
        segments[0].object == segments[count - 1].object ||
        contours_make_one_solid(&chains, segments, count, vec3d_to_float(job->plane.normal));
    if (is_one_group) {
        draw_group(job, (size_t)segments[0].object, &chains);
    }
    free(chains.items);
    bool drawn = true;
    for (size_t first = 0, end = 1; !is_one_group && drawn && end <= count; end++) {
        if (end == count || segments[end].object != segments[first].object) {
            drawn = draw_objects(job, &segments[first], end - first);
            first = end;
        }
    }
    return drawn;
}

/* Cuts the object that the scene holds. */
static fpk_status append_segments(section *job, size_t object) {
    const fpk_vec3d origin = job->opened->source.instances[object].origin;
    local_query local;
    world_query_at(job->opened, origin, &local);
    local.query.origin = (fpk_vec3d){0}; /* as the object's is in this scene */
    const size_t room = job->segment_capacity - job->segment_count;
    fpk_segment *added = room > 0 ? &job->segments[job->segment_count] : NULL;
    size_t count = 0;
    const fpk_status status = fpk_scene_section(job->scene, plane_relative_to(origin, job->plane),
                                                &local.query, added, room, &count);
    if (status != FPK_OK) {
        return status;
    }
    if (count > room) {
        job->segment_capacity = 2 * (job->segment_count + count);
        fpk_segment *grown = realloc(job->segments, job->segment_capacity * sizeof *grown);
        job->segments = grown ? grown : job->segments;
        return grown ? append_segments(job, object) : FPK_ERROR_OUT_OF_MEMORY;
    }
    const uint32_t first_contour =
        job->segment_count > 0 ? job->segments[job->segment_count - 1].contour + 1 : 0;
    for (size_t i = 0; i < count; i++) {
        added[i].object = object;
        added[i].contour += first_contour;
    }
    job->segment_count += count;
    return FPK_OK;
}

/* A glTF mesh's primitives are named "piston-0", "piston-1" and so on. */
static size_t length_without_number(const char *name) {
    const char *dash = strrchr(name, '-');
    return dash && dash[1 + strspn(dash + 1, "0123456789")] == '\0' ? (size_t)(dash - name)
                                                                    : strlen(name);
}

/* A model keeps no nodes, but a node's materials follow each other with its name and its place. */
static bool is_same_node(const model_instance *a, const model_instance *b) {
    const size_t length = length_without_number(a->name);
    bool same = length == length_without_number(b->name) &&
                strncmp(a->name, b->name, length) == 0 &&
                vec3d_max_abs(vec3d_subtract(a->origin, b->origin)) == 0;
    for (size_t column = 0; same && column < 4; column++) {
        same = glms_vec4_eqv(a->transform.col[column], b->transform.col[column]);
    }
    return same;
}

static fpk_status cut_objects(section *job) {
    const model *source = &job->opened->source;
    fpk_status status = fpk_scene_create(&(fpk_scene_desc){0}, &job->scene);
    fpk_object only = 0;
    for (size_t i = 0; status == FPK_OK && i < source->instance_count; i++) {
        progress_show("Cutting", (double)i / (double)source->instance_count);
        const fpk_object_desc desc = world_object_desc(job->opened, i);
        status = only ? fpk_scene_set_object(job->scene, only, &desc)
                      : fpk_scene_add(job->scene, &desc, &only);
        status = status == FPK_OK ? fpk_scene_commit(job->scene) : status;
        status = status == FPK_OK ? append_segments(job, i) : status;
        const bool ends_node = i + 1 == source->instance_count ||
                               !is_same_node(&source->instances[i], &source->instances[i + 1]);
        if (status == FPK_OK && ends_node && job->segment_count > 0) {
            const bool drawn = draw_objects(job, job->segments, job->segment_count);
            status = drawn ? FPK_OK : FPK_ERROR_OUT_OF_MEMORY;
            job->segment_count = 0;
        }
    }
    fpk_scene_destroy(job->scene);
    free(job->segments);
    return status;
}

static void report_section(const options *chosen, const section *job, double scale) {
    report out = report_begin(chosen->given[FLAG_JSON]);
    report_text(&out, "output", chosen->output_path);
    report_count(&out, "objects", job->group_count);
    report_count(&out, "closed_contours", job->closed_count);
    report_count(&out, "open_contours", job->open_count);
    report_float(&out, "width", (float)(job->drawing.right - job->drawing.left));
    report_float(&out, "height", (float)(job->drawing.bottom - job->drawing.top));
    report_float(&out, "scale", (float)scale);
    report_position(&out, "page_origin", world_position(job->opened, job->origin, (fpk_vec3){0}));
    report_vector(&out, "page_x", vec3d_to_float(job->right));
    report_vector(&out, "page_y", vec3d_to_float(job->down));
    report_end(&out);
}

static bool write_section(const options *chosen, const section *job) {
    const double scale =
        chosen->given[FLAG_SCALE] ? chosen->scale : svg_fitting_scale(&job->drawing);
    /* XML allows nothing after the drawing. */
    const bool takes_standard_output = file_is_same(chosen->output_path, "/dev/stdout");
    const char *problem = svg_write(&job->drawing, scale, chosen->output_path);
    if (problem) {
        return complain("cannot write %s: %s", chosen->output_path, problem);
    }
    if (job->group_count == 0) {
        complain("warning: the plane cuts nothing; fastpick info gives the model's bounds");
    }
    if (!takes_standard_output) {
        report_section(chosen, job, scale);
    }
    return true;
}

bool run_section(const options *chosen, const world *opened) {
    section job = {.opened = opened, .plane = chosen->plane};
    if (!chosen->given[FLAG_PLANE]) {
        const fpk_vec3d center = model_aabb_center(opened->source.world_bounds);
        plane_through(center, vec3d_from_float(to_fpk(chosen->up)), &job.plane);
    }
    orient_page(&job, chosen->up);
    place_page(&job, opened->source.origin);
    const fpk_status status = cut_objects(&job);
    const bool done = status == FPK_OK
                          ? write_section(chosen, &job)
                          : complain("cannot cut the model: %s", fpk_status_string(status));
    svg_free(&job.drawing);
    return done;
}
