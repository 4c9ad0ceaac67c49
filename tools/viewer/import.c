#include "import.h"

#include "failure.h"
#include "patterns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef FASTPICK_HAS_MODEL
#include "model/guard.h"

void import_read(const char *path, model *loaded) {
    model_error error;
    const model_guard guard = {.program = "fastpick-viewer"};
    if (!model_load_guarded(path, MODEL_SURFACES, &guard, loaded, &error)) {
        fail("%s: %s", path, error.message);
    }
    if (loaded->loss_warning.message[0] != '\0') {
        warn("%s: %s", path, loaded->loss_warning.message);
    }
    if (loaded->precision_warning.message[0] != '\0') {
        warn("%s: %s", path, loaded->precision_warning.message);
    }
}

/* A texture of the model, as the scene has it. */
struct imported_texture {
    uint32_t index;       /* among the scene's textures */
    bool is_alpha_tested; /* some material with a cutoff uses it */
    float least_alpha;    /* of its texels; 1 if it is not alpha-tested */
};

static bool is_textured(const model_mesh *mesh) {
    return mesh->material.texture != MODEL_NO_TEXTURE && mesh->topology == FPK_TRIANGLES;
}

static float least_alpha_of(const image *picture) {
    uint8_t least = 255;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        least = picture->pixels[4 * i + 3] < least ? picture->pixels[4 * i + 3] : least;
    }
    return (float)least / 255;
}

static void add_texture(struct viewer_scene *scene, const model_texture *texture,
                        struct imported_texture *imported, uint32_t *fallback) {
    imported->least_alpha = imported->is_alpha_tested ? least_alpha_of(&texture->picture) : 1;
    if (texture->problem == NULL) {
        imported->index = imported->least_alpha < 1
                              ? viewer_scene_add_mask(scene, &texture->picture)
                              : viewer_scene_add_texture(scene, &texture->picture);
        return;
    }
    warn("texture %s: %s; showing checks instead", texture->name, texture->problem);
    if (*fallback == PLAIN_TEXTURE) {
        *fallback = viewer_scene_add_pattern(scene, PATTERN_CHECKS);
    }
    imported->index = *fallback;
}

/* Returns one for each texture of the model. */
static struct imported_texture *add_textures(struct viewer_scene *scene, const model *loaded) {
    struct imported_texture *textures = allocate(loaded->texture_count, sizeof *textures);
    for (size_t i = 0; i < loaded->mesh_count; i++) {
        const model_mesh *mesh = &loaded->meshes[i];
        if (is_textured(mesh) && mesh->material.alpha_cutoff > 0) {
            textures[mesh->material.texture].is_alpha_tested = true;
        }
    }
    uint32_t fallback = PLAIN_TEXTURE;
    for (size_t i = 0; i < loaded->texture_count; i++) {
        add_texture(scene, &loaded->textures[i], &textures[i], &fallback);
    }
    return textures;
}

/* The GPU and the picks would each make something else of a UV that is not finite. */
static fpk_vec2 uv_of(const model_mesh *mesh, size_t vertex) {
    const fpk_vec2 uv = mesh->uvs[vertex];
    return isfinite(uv.x) && isfinite(uv.y) ? uv : (fpk_vec2){0, 0};
}

static uint32_t add_mesh(struct viewer_scene *scene, const model_mesh *mesh) {
    if (mesh->topology != FPK_TRIANGLES) {
        return viewer_scene_add_strokes(scene, mesh->topology, mesh->positions, mesh->vertex_count,
                                        mesh->indices, mesh->index_count);
    }
    struct geometry surface = {.indices = allocate(mesh->index_count, sizeof(uint32_t)),
                               .index_count = mesh->index_count};
    memcpy(surface.indices, mesh->indices, mesh->index_count * sizeof(uint32_t));
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        geometry_add_vertex(&surface, (struct vertex){mesh->positions[i], mesh->normals[i],
                                                      uv_of(mesh, i), WHITE, 0});
    }
    return viewer_scene_add_mesh(scene, &surface);
}

/* glTF tests the texture's alpha times the colour's, so the cutoff is divided by the colour's. A
 * result over 1 leaves nothing of the mesh. The result is 0 if no texel is under the cutoff, so
 * that such a mesh stays opaque and keeps its caps. */
static float texture_cutoff(const model_material *material, float least_alpha) {
    if (material->alpha_cutoff <= 0) {
        return 0;
    }
    const float cutoff =
        material->color[3] > 0 ? fminf(material->alpha_cutoff / material->color[3], 2) : 2;
    return least_alpha < cutoff ? cutoff : 0;
}

static void set_sampling(struct viewer_scene *scene, uint32_t prototype, const model_mesh *mesh,
                         const struct imported_texture *textures) {
    static const enum gpu_wrap wraps[] = {
        [MODEL_REPEAT] = GPU_REPEAT, [MODEL_CLAMP] = GPU_CLAMP, [MODEL_MIRROR] = GPU_MIRROR};
    const model_material *material = &mesh->material;
    const float least_alpha = is_textured(mesh) ? textures[material->texture].least_alpha : 1;
    const struct sampling sampling = {{wraps[material->wrap[0]], wraps[material->wrap[1]]},
                                      texture_cutoff(material, least_alpha)};
    fpk_vec2 *uvs = NULL;
    if (sampling.alpha_cutoff > 0 && least_alpha < 1) {
        uvs = allocate(mesh->vertex_count, sizeof *uvs);
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            uvs[i] = uv_of(mesh, i);
        }
    }
    viewer_scene_set_sampling(scene, prototype, sampling, uvs);
}

/* The material's colour, made opaque because nothing is blended, and with its range narrowed so
 * that shading stays visible. */
static rgba color_of(const model_mesh *mesh) {
    const float range = mesh->material.texture == MODEL_NO_TEXTURE ? 0.6F : 0.75F;
    rgba color = 0;
    for (size_t i = 0; i < 3; i++) {
        const float level = fminf(fmaxf(mesh->material.color[i], 0), 1);
        color = (color | (rgba)lroundf(255 * (0.25F + range * level))) << 8;
    }
    return color | 0xFFU;
}

void import_to_scene(struct viewer_scene *scene, model *loaded) {
    scene->origin = loaded->origin;
    struct imported_texture *textures = add_textures(scene, loaded);
    const uint32_t first_prototype = (uint32_t)scene->prototype_count;
    for (size_t i = 0; i < loaded->mesh_count; i++) {
        set_sampling(scene, add_mesh(scene, &loaded->meshes[i]), &loaded->meshes[i], textures);
    }
    for (size_t i = 0; i < loaded->instance_count; i++) {
        const model_instance *instance = &loaded->instances[i];
        const model_mesh *mesh = &loaded->meshes[instance->mesh];
        const struct placement placement = {
            .name = instance->name[0] != '\0' ? instance->name : "unnamed",
            .prototype = first_prototype + instance->mesh,
            .texture = is_textured(mesh) ? textures[mesh->material.texture].index : PLAIN_TEXTURE,
            .color = color_of(mesh),
            .transform = model_centered_transform(loaded, instance)};
        viewer_scene_add_object(scene, &placement);
    }
    free(textures);
    model_free(loaded);
}

#else

void import_read(const char *path, model *loaded) {
    (void)loaded;
    fail("%s: this build has no jsmn to read models with, so it shows only its built-in scene",
         path);
}

void import_to_scene(struct viewer_scene *scene, model *loaded) {
    (void)scene;
    (void)loaded;
}

#endif
