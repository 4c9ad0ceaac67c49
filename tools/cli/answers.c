#include "answers.h"

/* With caps, hit->primitive is a triangle or a plane. */
static void report_primitive(report *out, const fpk_hit *hit, bool with_caps) {
    if (hit->on_cap) {
        report_null(out, "triangle");
    } else {
        report_count(out, "triangle", hit->primitive);
    }
    if (with_caps) {
        report_bool(out, "on_cap", hit->on_cap);
        out->absent = !hit->on_cap;
        report_count(out, "clip_plane", hit->primitive);
        out->absent = !hit->found;
    }
}

static void report_surface(report *out, const world *opened, fpk_vec3d origin, const fpk_hit *hit,
                           bool with_caps, float distance) {
    report_bool(out, "found", hit->found);
    out->absent = !hit->found;
    report_text(out, "name", opened->source.instances[hit->user_data].name);
    report_count(out, "object", hit->user_data);
    report_primitive(out, hit, with_caps);
    report_position(out, "position", world_position(opened, origin, hit->position));
    report_vector(out, "normal", hit->normal);
    report_bool(out, "front_face", hit->front_face);
    report_float(out, "distance", distance);
    out->absent = false;
}

void report_hit(report *out, const world *opened, fpk_vec3d origin, const fpk_hit *hit,
                float length) {
    report_surface(out, opened, origin, hit, opened->query.clip_plane_count > 0, length * hit->t);
    if (hit->found) {
        report_float(out, "t", hit->t);
    } else {
        report_null(out, "t");
    }
}

void report_closest(report *out, const world *opened, fpk_vec3d origin, const fpk_hit *hit) {
    report_surface(out, opened, origin, hit, false, hit->t);
}
