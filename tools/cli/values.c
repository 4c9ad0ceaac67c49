#include "values.h"

#include "flags.h"
#include "support/parse.h"
#include "support/text.h"

#include <ctype.h>
#include <fastpick/pool.h>
#include <float.h>

static bool parse_point(const char *text, fpk_vec3d *point) {
    double v[3] = {0};
    const bool good = parse_doubles(text, v, 3);
    *point = (fpk_vec3d){v[0], v[1], v[2]};
    return good;
}

static bool parse_ray(const char *text, options *parsed) {
    double v[6] = {0};
    const bool good = parse_doubles(text, v, 6);
    parsed->point = (fpk_vec3d){v[0], v[1], v[2]};
    parsed->ray_direction = (vec3s){{(float)v[3], (float)v[4], (float)v[5]}};
    return good && vec3_length(parsed->ray_direction) > 0;
}

static bool parse_plane(const char *text, world_plane *plane) {
    double v[6] = {0};
    if (parse_doubles(text, v, 6)) {
        return plane_through((fpk_vec3d){v[0], v[1], v[2]}, (fpk_vec3d){v[3], v[4], v[5]}, plane);
    }
    return parse_doubles(text, v, 4) && plane_make((fpk_vec3d){v[0], v[1], v[2]}, v[3], plane);
}

/* As in "z=1.5". */
static bool parse_axis_plane(const char *text, world_plane *plane) {
    const int axis = tolower((unsigned char)*text);
    double place = 0;
    return axis >= 'x' && axis <= 'z' && text[1] == '=' && parse_doubles(text + 2, &place, 1) &&
           plane_make((fpk_vec3d){axis == 'x', axis == 'y', axis == 'z'}, -place, plane);
}

static bool parse_threads(const char *text, uint32_t *threads) {
    int32_t count = 0;
    const bool good = parse_whole(text, 1, FPK_MAX_WORKERS, &count);
    *threads = (uint32_t)count;
    return good;
}

static bool parse_mode(const char *text, render_mode *mode) {
    for (render_mode each = MODE_OBJECTS; each <= MODE_COST; each++) {
        if (text_equal_any_case(text, mode_names[each])) {
            *mode = each;
            return true;
        }
    }
    return false;
}

bool parse_value(flag which, const char *text, options *parsed) {
    switch (which) {
    case FLAG_PIXEL:
        return parse_pixel(text, &parsed->pixel_x, &parsed->pixel_y);
    case FLAG_RAY:
        return parse_ray(text, parsed);
    case FLAG_RAYS:
    case FLAG_POINTS:
        parsed->rows_path = text;
        return true;
    case FLAG_POINT:
        return parse_point(text, &parsed->point);
    case FLAG_MAX_DISTANCE:
        return parse_float(text, 0, FLT_MAX, &parsed->max_distance);
    case FLAG_PLANE:
        return parse_axis_plane(text, &parsed->plane) || parse_plane(text, &parsed->plane);
    case FLAG_SCALE:
        return parse_float(text, 1e-12F, 1e12F, &parsed->scale);
    case FLAG_CLIP: /* too many are refused later */
        return parse_plane(text,
                           &parsed->clip_planes[parsed->clip_plane_count++ % FPK_MAX_CLIP_PLANES]);
    case FLAG_OUTPUT:
        parsed->output_path = text;
        return true;
    case FLAG_MODE:
        return parse_mode(text, &parsed->mode);
    case FLAG_SIZE:
        return parse_size(text, &parsed->width, &parsed->height);
    case FLAG_ORBIT:
        return parse_orbit(text, &parsed->yaw, &parsed->pitch);
    case FLAG_ZOOM:
        return parse_float(text, 0.001F, 1000, &parsed->zoom);
    case FLAG_EYE:
        return parse_point(text, &parsed->eye);
    case FLAG_TARGET:
        return parse_point(text, &parsed->target);
    case FLAG_UP:
        return parse_direction(text, parsed->up.raw);
    case FLAG_FOV:
        return parse_float(text, 0.01F, 179, &parsed->fov);
    case FLAG_THREADS:
        return parse_threads(text, &parsed->threads);
    case FLAG_LOAD_TIMEOUT:
        return parse_float(text, 0.1F, FLT_MAX, &parsed->load_seconds);
    case FLAG_LOAD_MEMORY:
        return parse_float(text, 1, FLT_MAX, &parsed->load_mebibytes);
    default:
        return false;
    }
}
