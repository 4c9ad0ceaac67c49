#include "painter.h"

#include "caps.h"
#include "element_strokes.h"
#include "failure.h"
#include "guides.h"
#include "palette.h"

#include <math.h>
#include <string.h>

void painter_init(struct painter *painter, struct gpu *gpu, const char *font_path) {
    const struct instance plain = {.transform = glms_mat4_identity(), .color = WHITE};
    *painter = (struct painter){.gpu = gpu,
                                .font = font_create(gpu, font_path),
                                .plain_instance =
                                    gpu_buffer_create(gpu, GPU_VERTICES, &plain, sizeof plain)};
}

void painter_free(struct painter *painter) {
    struct stream *const streams[] = {&painter->backdrop, &painter->caps, &painter->elements,
                                      &painter->guides, &painter->overlay};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        geometry_free(&streams[i]->next);
        geometry_free(&streams[i]->uploaded);
        gpu_buffer_destroy(streams[i]->buffer);
    }
    gpu_buffer_destroy(painter->plain_instance);
    font_destroy(painter->font);
}

/* Returns the bytes that it sent. */
static size_t upload(struct gpu *gpu, struct stream *stream) {
    const struct geometry fresh = stream->next;
    const size_t size = fresh.vertex_count * sizeof(struct vertex);
    const bool same = size == 0 || (fresh.vertex_count == stream->uploaded.vertex_count &&
                                    memcmp(fresh.vertices, stream->uploaded.vertices, size) == 0);
    stream->next = stream->uploaded;
    stream->next.vertex_count = 0;
    stream->uploaded = fresh;
    if (same) {
        return 0;
    }
    if (size > stream->buffer_size) {
        gpu_buffer_destroy(stream->buffer);
        stream->buffer_size = 2 * size;
        stream->buffer = gpu_buffer_create(gpu, GPU_STREAM, NULL, stream->buffer_size);
    }
    gpu_buffer_write(gpu, stream->buffer, 0, fresh.vertices, size);
    return size;
}

static void draw_stream(struct painter *painter, const struct stream *stream,
                        const struct gpu_texture *texture) {
    if (stream->uploaded.vertex_count > 0) {
        gpu_draw(painter->gpu, &(struct gpu_draw){.vertices = stream->buffer,
                                                  .count = (uint32_t)stream->uploaded.vertex_count,
                                                  .instances = painter->plain_instance,
                                                  .instance_count = 1,
                                                  .texture = texture});
        painter->stats.draws++;
    }
}

static void draw_pass(struct painter *painter, const struct viewer_scene *scene, enum pass pass,
                      struct uniforms uniforms) {
    uniforms.stroke = pass == PASS_STROKES ? 1 : 0;
    uniforms.lit = pass == PASS_SURFACES ? 1 : 0;
    gpu_use(painter->gpu, &uniforms, GPU_SOLID);
    for (size_t i = 0; i < scene->batch_count; i++) {
        const struct batch batch = scene->batches[i];
        const struct object *object = &scene->objects[batch.first];
        if (object->pass == pass) {
            const struct prototype *prototype = &scene->prototypes[object->prototype];
            const struct sampling *sampling = &prototype->sampling;
            if (sampling->alpha_cutoff != uniforms.alpha_cutoff) {
                uniforms.alpha_cutoff = sampling->alpha_cutoff;
                gpu_use(painter->gpu, &uniforms, GPU_SOLID);
            }
            gpu_draw(painter->gpu, &(struct gpu_draw){prototype->vertices,
                                                      prototype->indices,
                                                      prototype->drawn_count,
                                                      scene->instance_buffer,
                                                      batch.first,
                                                      batch.count,
                                                      scene->textures[object->texture].drawn,
                                                      {sampling->wrap[0], sampling->wrap[1]}});
            painter->stats.draws++;
        }
    }
}

static struct uniforms world_uniforms(const struct orbit *orbit) {
    mat4s to_view;
    mat4s projection;
    memcpy(to_view.raw, orbit->camera.view, sizeof to_view.raw);
    memcpy(projection.raw, orbit->camera.projection, sizeof projection.raw);
    const view *pose = &orbit->pose;
    /* The light is above and to the left of the camera, so that no side of a model is in the dark.
     */
    const vec3s light = glms_vec3_add(glms_vec3_add(glms_vec3_scale(orbit_right(orbit), -0.55F),
                                                    glms_vec3_scale(orbit_up(orbit), 0.6F)),
                                      glms_vec3_scale(orbit_back(orbit), 0.7F));
    return (struct uniforms){
        .view_projection = glms_mat4_mul(projection, to_view),
        .eye = orbit->orthographic ? glms_vec3_sub(pose->eye, pose->target) : pose->eye,
        .perspective = orbit->orthographic ? 0 : 1,
        .light = vec3_normalize(light),
        .up = orbit->world_up,
        .near_depth = orbit->reversed_z ? 1 : 0,
        .half_screen = {(float)orbit->screen.width / 2, (float)orbit->screen.height / 2},
        .scale = orbit->screen.scale};
}

/* The plane moves out a little, so that a face that lies in it is drawn whole, as it is picked. */
static struct uniforms with_section(struct uniforms uniforms, const struct app *app) {
    uniforms.cut = app->scene.is_cut ? 1 : 0;
    uniforms.section = app->scene.section;
    uniforms.section.offset += ldexpf(fabsf(uniforms.section.offset) + app_scene_size(app), -20);
    return uniforms;
}

static void use_pixels(struct gpu *gpu, struct screen screen) {
    const vec3s per_pixel = {{2 / (float)screen.width, -2 / (float)screen.height, 1}};
    const struct uniforms uniforms = {
        .view_projection =
            glms_mat4_mul(glms_translate_make((vec3s){{-1, 1, 0.5F}}), glms_scale_make(per_pixel))};
    gpu_use(gpu, &uniforms, GPU_FLAT);
}

/* Clearing the depth buffer draws the gizmo over everything, as its priority does in a pick. */
static void draw_gizmo(struct painter *painter, const struct app *app, struct uniforms uniforms) {
    if (app->gizmo.shown) {
        gpu_clear_depth(painter->gpu, 1 - uniforms.near_depth);
        draw_pass(painter, &app->scene, PASS_GIZMO, uniforms);
    }
}

static struct uniforms begin(struct painter *painter, struct app *app, bool antialiased) {
    const struct uniforms uniforms = world_uniforms(&app->orbit);
    painter->stats = (struct frame_stats){.uploaded = viewer_scene_upload(&app->scene)};
    gpu_begin(painter->gpu, app->orbit.screen.width, app->orbit.screen.height, antialiased);
    gpu_clear_depth(painter->gpu, 1 - uniforms.near_depth);
    return uniforms;
}

static void draw_caps(struct painter *painter, const struct app *app, struct uniforms uniforms) {
    caps_build(&app->scene, &app->orbit, uniforms.ids > 0, &painter->caps.next);
    painter->stats.uploaded += upload(painter->gpu, &painter->caps);
    uniforms.ids = 0; /* their IDs are in their colours */
    gpu_use(painter->gpu, &uniforms, GPU_SOLID);
    draw_stream(painter, &painter->caps, app->scene.textures[PLAIN_TEXTURE].drawn);
}

static void draw_strokes(struct painter *painter, const struct app *app, struct stream *strokes,
                         struct uniforms uniforms) {
    painter->stats.uploaded += upload(painter->gpu, strokes);
    uniforms.stroke = 1;
    gpu_use(painter->gpu, &uniforms, GPU_TRANSLUCENT);
    draw_stream(painter, strokes, app->scene.textures[PLAIN_TEXTURE].drawn);
}

static void draw_guides(struct painter *painter, const struct app *app, struct uniforms uniforms) {
    element_strokes_build(app, &painter->elements.next);
    draw_strokes(painter, app, &painter->elements, with_section(uniforms, app));
    painter->stats.bvh_aabb_count = guides_build(app, &painter->guides.next);
    draw_strokes(painter, app, &painter->guides, uniforms);
}

void paint_frame(struct painter *painter, struct app *app) {
    const struct screen screen = app->orbit.screen;
    const struct uniforms uniforms = begin(painter, app, true);
    font_set_scale(painter->font, screen.scale);
    struct canvas canvas = {
        &painter->backdrop.next, painter->font, screen.scale,
        .size = {(float)screen.width / screen.scale, (float)screen.height / screen.scale}};
    canvas_rect(&canvas, (fpk_rect){0, 0, canvas.size.x, canvas.size.y}, COLOR_SKY, COLOR_GROUND);
    upload(painter->gpu, &painter->backdrop);
    use_pixels(painter->gpu, screen);
    draw_stream(painter, &painter->backdrop, app->scene.textures[PLAIN_TEXTURE].drawn);

    draw_pass(painter, &app->scene, PASS_SURFACES, with_section(uniforms, app));
    draw_caps(painter, app, uniforms);
    draw_pass(painter, &app->scene, PASS_STROKES, with_section(uniforms, app));
    draw_guides(painter, app, uniforms);
    draw_gizmo(painter, app, uniforms);

    struct frame_stats shown = painter->stats;
    shown.draws++; /* the HUD's own */
    canvas.quads = &painter->overlay.next;
    hud_build(app, &shown, &canvas);
    upload(painter->gpu, &painter->overlay);
    use_pixels(painter->gpu, screen);
    draw_stream(painter, &painter->overlay, font_texture(painter->font));
}

void paint_ids(struct painter *painter, struct app *app) {
    struct uniforms uniforms = begin(painter, app, false);
    uniforms.ids = 1;
    draw_pass(painter, &app->scene, PASS_SURFACES, with_section(uniforms, app));
    draw_caps(painter, app, uniforms);
    draw_gizmo(painter, app, uniforms);
}
