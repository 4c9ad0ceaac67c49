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
                                                      mesh->uvs[i], WHITE, 0});
    }
    return viewer_scene_add_mesh(scene, &surface);
}

static uint32_t add_texture(struct viewer_scene *scene, const model_texture *texture,
                            uint32_t *fallback) {
    if (texture->problem == NULL) {
        return viewer_scene_add_texture(scene, &texture->picture);
    }
    warn("texture %s: %s; showing checks instead", texture->name, texture->problem);
    if (*fallback == PLAIN_TEXTURE) {
        *fallback = viewer_scene_add_pattern(scene, PATTERN_CHECKS);
    }
    return *fallback;
}

/* The material's colour, made opaque because rays ignore alpha, and with its range narrowed so that
 * shading stays visible. */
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
    uint32_t *textures = allocate(loaded->texture_count, sizeof *textures);
    uint32_t fallback = PLAIN_TEXTURE;
    for (size_t i = 0; i < loaded->texture_count; i++) {
        textures[i] = add_texture(scene, &loaded->textures[i], &fallback);
    }
    const uint32_t first_prototype = (uint32_t)scene->prototype_count;
    for (size_t i = 0; i < loaded->mesh_count; i++) {
        add_mesh(scene, &loaded->meshes[i]);
    }
    for (size_t i = 0; i < loaded->instance_count; i++) {
        const model_instance *instance = &loaded->instances[i];
        const model_mesh *mesh = &loaded->meshes[instance->mesh];
        const bool textured =
            mesh->material.texture != MODEL_NO_TEXTURE && mesh->topology == FPK_TRIANGLES;
        const struct placement placement = {
            .name = instance->name[0] != '\0' ? instance->name : "unnamed",
            .prototype = first_prototype + instance->mesh,
            .texture = textured ? textures[mesh->material.texture] : PLAIN_TEXTURE,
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
    fail("%s: this build has no Assimp, so it shows only its built-in scene", path);
}

void import_to_scene(struct viewer_scene *scene, model *loaded) {
    (void)scene;
    (void)loaded;
}

#endif
