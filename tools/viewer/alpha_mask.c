/* A worked example of fpk_query.accept and opaque_layers.
 *
 * The library knows nothing of textures, so it offers each candidate hit to `accept`, which repeats
 * the fragment shader's alpha test. The two must read the same texels: a ray has no footprint to
 * choose a mipmap by, so both filter the full-size picture. */
#include "alpha_mask.h"

#include <math.h>

/* Brings a texel's index, which may lie outside the picture, into a side of `size` texels. */
static size_t wrap_texel(double texel, double size, enum gpu_wrap wrap) {
    if (texel >= 0 && texel < size) { /* the usual case needs no fmod, which is slow */
        return (size_t)texel;
    }
    if (wrap == GPU_CLAMP) {
        return (size_t)fmin(fmax(texel, 0), size - 1);
    }
    const double period = wrap == GPU_MIRROR ? 2 * size : size;
    const double within = fmod(fmod(texel, period) + period, period);
    return (size_t)(within < size ? within : period - 1 - within);
}

static double alpha_of_texel(const image *picture, const enum gpu_wrap wrap[2], double x,
                             double y) {
    const size_t column = wrap_texel(x, picture->width, wrap[0]);
    const size_t row = wrap_texel(y, picture->height, wrap[1]);
    return picture->pixels[4 * (row * picture->width + column) + 3] / 255.0;
}

static double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

/* Bilinear, with the texels' centres at halves, as on a GPU. */
static double sample_alpha(const image *picture, const enum gpu_wrap wrap[2], double u, double v) {
    const double x = u * picture->width - 0.5;
    const double y = v * picture->height - 0.5;
    const double left = floor(x);
    const double top = floor(y);
    return mix(mix(alpha_of_texel(picture, wrap, left, top),
                   alpha_of_texel(picture, wrap, left + 1, top), x - left),
               mix(alpha_of_texel(picture, wrap, left, top + 1),
                   alpha_of_texel(picture, wrap, left + 1, top + 1), x - left),
               y - top);
}

float alpha_mask_margin(const struct viewer_scene *scene, const fpk_hit *hit) {
    /* A cap has no UVs, and its `primitive` is a plane, not a triangle. A surface with holes
     * encloses nothing, so its cap is one more hole. */
    if (hit->on_cap) {
        return -1;
    }
    const struct object *object = &scene->objects[hit->user_data];
    const struct prototype *prototype = &scene->prototypes[object->prototype];
    if (prototype->uvs == NULL) { /* the texture is opaque, or there is none */
        return 1 - prototype->sampling.alpha_cutoff;
    }
    /* The hit's u and v are barycentric, and weigh the UVs of its triangle's corners. */
    const uint32_t *corners = prototype->corners + 3 * (size_t)hit->primitive;
    const fpk_vec2 a = prototype->uvs[corners[0]];
    const fpk_vec2 b = prototype->uvs[corners[1]];
    const fpk_vec2 c = prototype->uvs[corners[2]];
    const double rest = 1.0 - hit->u - hit->v;
    const double alpha =
        sample_alpha(&scene->textures[object->texture].mask, prototype->sampling.wrap,
                     rest * a.x + (double)hit->u * b.x + (double)hit->v * c.x,
                     rest * a.y + (double)hit->u * b.y + (double)hit->v * c.y);
    return (float)alpha - prototype->sampling.alpha_cutoff;
}

/* `accept` runs on any worker, in any order and perhaps twice for one hit, so it only reads. */
static bool is_outside_holes(void *scene, const fpk_hit *hit, size_t ray) {
    (void)ray;
    return alpha_mask_margin(scene, hit) >= 0;
}

/* Only objects with holes are on the masked layers. Naming all the others opaque spares them the
 * call, and lets clicks and marquees cull what is behind them without casting rays. */
void alpha_mask_apply(const struct viewer_scene *scene, fpk_query *query) {
    if (scene->has_masks) {
        query->accept = is_outside_holes;
        query->context = (void *)scene;
        query->opaque_layers = ~MASKED_LAYERS;
    }
}
