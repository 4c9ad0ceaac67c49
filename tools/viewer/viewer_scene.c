#include "viewer_scene.h"

#include "failure.h"
#include "palette.h"
#include "shrink.h"

#include "support/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Snaps pass over gentler folds, such as those of the built-in scene's coarsest round shapes. */
#define CREASE_ANGLE (35 * FULL_TURN / 360)

static void *duplicate(const void *items, size_t count, size_t size) {
    void *copy = allocate(count, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

void viewer_scene_init(struct viewer_scene *scene, struct gpu *gpu, fpk_jobs jobs) {
    *scene = (struct viewer_scene){.gpu = gpu, .jobs = jobs};
    require(fpk_scene_create(&(fpk_scene_desc){.jobs = jobs}, &scene->pick_scene),
            "make the scene");
    uint8_t white[] = {255, 255, 255, 255};
    viewer_scene_add_texture(scene, &(image){1, 1, white});
}

void viewer_scene_free(struct viewer_scene *scene) {
    fpk_scene_destroy(scene->pick_scene);
    for (size_t i = 0; i < scene->prototype_count; i++) {
        const struct prototype *prototype = &scene->prototypes[i];
        fpk_mesh_release(prototype->shape.mesh);
        free(prototype->positions);
        free(prototype->corners);
        free(prototype->uvs);
        gpu_buffer_destroy(prototype->vertices);
        gpu_buffer_destroy(prototype->indices);
    }
    for (size_t i = 0; i < scene->texture_count; i++) {
        gpu_texture_destroy(scene->textures[i].drawn);
        image_free(&scene->textures[i].mask);
    }
    for (size_t i = 0; i < scene->count; i++) {
        free(scene->objects[i].name);
    }
    gpu_buffer_destroy(scene->instance_buffer);
    free(scene->prototypes);
    free(scene->textures);
    free(scene->batches);
    free(scene->objects);
    free(scene->instances);
    free(scene->handles);
    free(scene->dirty_blocks);
}

uint32_t viewer_scene_add_texture(struct viewer_scene *scene, const image *picture) {
    scene->textures = reserve(scene->textures, &scene->texture_capacity, scene->texture_count + 1,
                              sizeof(struct texture));
    scene->textures[scene->texture_count] =
        (struct texture){.drawn = gpu_texture_create(scene->gpu, picture)};
    return (uint32_t)scene->texture_count++;
}

uint32_t viewer_scene_add_mask(struct viewer_scene *scene, const image *picture) {
    image mask = shrink_to_fit(picture, GPU_SAFE_TEXTURE_SIDE);
    if (mask.pixels == NULL) {
        mask = *picture;
        mask.pixels = duplicate(picture->pixels, (size_t)picture->width * picture->height, 4);
    }
    const uint32_t texture = viewer_scene_add_texture(scene, &mask);
    scene->textures[texture].mask = mask;
    return texture;
}

static uint32_t add_prototype(struct viewer_scene *scene, struct prototype prototype,
                              struct geometry *drawn) {
    prototype.vertices = gpu_buffer_create(scene->gpu, GPU_VERTICES, drawn->vertices,
                                           drawn->vertex_count * sizeof(struct vertex));
    prototype.drawn_count = (uint32_t)drawn->vertex_count;
    if (drawn->index_count > 0) {
        prototype.indices = gpu_buffer_create(scene->gpu, GPU_INDICES, drawn->indices,
                                              drawn->index_count * sizeof(uint32_t));
        prototype.drawn_count = (uint32_t)drawn->index_count;
    }
    geometry_free(drawn);
    scene->prototypes = reserve(scene->prototypes, &scene->prototype_capacity,
                                scene->prototype_count + 1, sizeof prototype);
    scene->prototypes[scene->prototype_count] = prototype;
    return (uint32_t)scene->prototype_count++;
}

static void build_mesh(const struct viewer_scene *scene, struct prototype *prototype,
                       size_t vertex_count, size_t index_count) {
    const fpk_mesh_desc desc = {.positions = prototype->positions,
                                .vertex_count = vertex_count,
                                .indices = prototype->corners,
                                .index_count = index_count,
                                .topology = prototype->topology,
                                .jobs = scene->jobs,
                                .crease_angle =
                                    prototype->topology != FPK_POINTS ? CREASE_ANGLE : 0,
                                .selectable = true};
    prototype->index_count = index_count;
    require(fpk_mesh_create(&desc, &prototype->shape.mesh), "build a mesh");
}

uint32_t viewer_scene_add_mesh(struct viewer_scene *scene, struct geometry *surface) {
    struct prototype prototype = {
        .positions = allocate(surface->vertex_count, sizeof(fpk_vec3)),
        .corners = duplicate(surface->indices, surface->index_count, sizeof(uint32_t))};
    for (size_t i = 0; i < surface->vertex_count; i++) {
        prototype.positions[i] = surface->vertices[i].position;
    }
    build_mesh(scene, &prototype, surface->vertex_count, surface->index_count);
    return add_prototype(scene, prototype, surface);
}

uint32_t viewer_scene_add_strokes(struct viewer_scene *scene, fpk_topology topology,
                                  const fpk_vec3 *positions, size_t vertex_count,
                                  const uint32_t *indices, size_t index_count) {
    struct prototype prototype = {.topology = topology,
                                  .positions =
                                      duplicate(positions, vertex_count, sizeof *positions),
                                  .corners = duplicate(indices, index_count, sizeof *indices)};
    build_mesh(scene, &prototype, vertex_count, index_count);

    const size_t ends = topology == FPK_LINES ? 2 : 1;
    const struct pen pen = {WHITE, topology == FPK_LINES ? 1.6F : 2.5F, false};
    prototype.shape.pixel_radius = pen.width / 2;
    struct geometry strokes = {0};
    for (size_t i = 0; i < index_count; i += ends) {
        geometry_add_stroke(&strokes, to_cglm(positions[indices[i]]),
                            to_cglm(positions[indices[i + ends - 1]]), pen);
    }
    return add_prototype(scene, prototype, &strokes);
}

uint32_t viewer_scene_add_shape(struct viewer_scene *scene, fpk_shape shape, uint32_t segments) {
    struct prototype prototype = {.shape = {.shape = shape,
                                            .box = {{-1, -1, -1}, {1, 1, 1}},
                                            .sphere = {.radius = 1},
                                            .capsule = {{0, -0.5F, 0}, {0, 0.5F, 0}, 0.5F}}};
    struct geometry drawn = {0};
    if (shape == FPK_SHAPE_BOX) {
        geometry_add_cube(&drawn);
    } else {
        const float radius = shape == FPK_SHAPE_SPHERE ? 1 : prototype.shape.capsule.radius;
        geometry_add_capsule(&drawn, radius, 1 - radius, segments);
        prototype.tessellation_error = 2 * (1 - cosf(FULL_TURN / 2 / (float)segments));
    }
    return add_prototype(scene, prototype, &drawn);
}

void viewer_scene_set_sampling(struct viewer_scene *scene, uint32_t prototype,
                               struct sampling sampling, fpk_vec2 *uvs) {
    scene->prototypes[prototype].sampling = sampling;
    scene->prototypes[prototype].uvs = uvs;
    scene->has_masks |= sampling.alpha_cutoff > 0;
}

void viewer_scene_add_object(struct viewer_scene *scene, const struct placement *placement) {
    const size_t index = scene->count++;
    scene->objects =
        reserve(scene->objects, &scene->object_capacity, scene->count, sizeof(struct object));
    scene->instances =
        reserve(scene->instances, &scene->instance_capacity, scene->count, sizeof(struct instance));
    const enum pass pass = scene->prototypes[placement->prototype].topology == FPK_TRIANGLES
                               ? PASS_SURFACES
                               : PASS_STROKES;
    scene->objects[index] =
        (struct object){.name = duplicate(placement->name, strlen(placement->name) + 1, 1),
                        .prototype = placement->prototype,
                        .texture = placement->texture,
                        .pass = placement->gizmo ? PASS_GIZMO : pass};
    scene->instances[index] =
        (struct instance){.transform = placement->transform, .color = placement->color};
    scene->content_count += placement->gizmo ? 0 : 1;
}

static int compare_batches(const struct object *a, const struct object *b) {
    const uint32_t keys[][2] = {
        {a->pass, b->pass}, {a->prototype, b->prototype}, {a->texture, b->texture}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

struct sort_entry {
    struct object object;
    struct instance instance;
    size_t order;
};

static int compare_entries(const void *left, const void *right) {
    const struct sort_entry *a = left;
    const struct sort_entry *b = right;
    const int by_batch = compare_batches(&a->object, &b->object);
    return by_batch != 0 ? by_batch : (a->order > b->order) - (a->order < b->order);
}

static void sort_objects(struct viewer_scene *scene) {
    struct sort_entry *entries = allocate(scene->count, sizeof *entries);
    for (size_t i = 0; i < scene->count; i++) {
        entries[i] = (struct sort_entry){scene->objects[i], scene->instances[i], i};
    }
    qsort(entries, scene->count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < scene->count; i++) {
        scene->objects[i] = entries[i].object;
        scene->instances[i] = entries[i].instance;
        scene->instances[i].id = (uint32_t)i + 1;
    }
    free(entries);
}

static void add_to_batch(struct viewer_scene *scene, size_t index) {
    if (index == 0 || compare_batches(&scene->objects[index - 1], &scene->objects[index]) != 0) {
        scene->batches = reserve(scene->batches, &scene->batch_capacity, scene->batch_count + 1,
                                 sizeof(struct batch));
        scene->batches[scene->batch_count++] = (struct batch){(uint32_t)index, 0};
    }
    scene->batches[scene->batch_count - 1].count++;
}

static uint8_t layer_of(const struct viewer_scene *scene, size_t index, enum object_state state) {
    if (scene->objects[index].pass == PASS_GIZMO) {
        return GIZMO_LAYER;
    }
    if (viewer_scene_prototype(scene, index)->sampling.alpha_cutoff > 0) {
        return state == STATE_LOCKED ? LOCKED_MASKED_LAYER : MASKED_LAYER;
    }
    return state == STATE_LOCKED ? LOCKED_LAYER : PLAIN_LAYER;
}

static void add_to_scene(struct viewer_scene *scene, size_t index) {
    fpk_object_desc desc = viewer_scene_prototype(scene, index)->shape;
    desc.transform = scene->instances[index].transform.raw[0];
    desc.user_data = index;
    desc.layer = layer_of(scene, index, STATE_NORMAL);
    desc.priority = desc.layer == GIZMO_LAYER ? 1 : 0;
    require(fpk_scene_add(scene->pick_scene, &desc, &scene->handles[index]), "add an object");
}

void viewer_scene_finish(struct viewer_scene *scene) {
    sort_objects(scene);
    scene->handles = allocate(scene->count, sizeof *scene->handles);
    scene->dirty_blocks = allocate(scene->count / INSTANCES_PER_BLOCK + 1, sizeof(bool));
    /* With room for the objects' motion, the first frames of a drag move no arrays. */
    require(fpk_scene_reserve(scene->pick_scene, scene->count), "make room for the objects");
    for (size_t i = 0; i < scene->count; i++) {
        add_to_batch(scene, i);
        add_to_scene(scene, i);
    }
    scene->instance_buffer = gpu_buffer_create(scene->gpu, GPU_VERTICES, scene->instances,
                                               scene->count * sizeof(struct instance));
    scene->edited = true;
}

size_t viewer_scene_index(const struct viewer_scene *scene, fpk_object handle) {
    fpk_object_desc desc;
    require(fpk_scene_get_object(scene->pick_scene, handle, &desc), "look up an object");
    return (size_t)desc.user_data;
}

const struct prototype *viewer_scene_prototype(const struct viewer_scene *scene, size_t index) {
    return &scene->prototypes[scene->objects[index].prototype];
}

fpk_box viewer_scene_bounds(const struct viewer_scene *scene, const fpk_object *handles,
                            size_t count) {
    fpk_box all = aabb_empty();
    for (size_t i = 0; i < count; i++) {
        fpk_box one;
        if (succeeded(fpk_scene_get_bounds(scene->pick_scene, handles[i], &one),
                      "measure an object")) {
            all = aabb_grow(aabb_grow(all, one.min), one.max);
        }
    }
    return all;
}

static rgba highlight_of(unsigned flags) {
    const bool hovered = (flags & HIGHLIGHT_HOVERED) != 0;
    if ((flags & (HIGHLIGHT_SELECTED | HIGHLIGHT_IN_REGION)) != 0) {
        return WITH_ALPHA(hovered ? COLOR_SELECTED_HOVERED : COLOR_SELECTED, 0xE0U);
    }
    return WITH_ALPHA(COLOR_HOVERED, hovered ? 0x78U : 0U);
}

static void update_highlight(struct viewer_scene *scene, size_t index) {
    const struct object *object = &scene->objects[index];
    scene->instances[index].highlight =
        object->state == STATE_LOCKED ? COLOR_LOCKED : highlight_of(object->highlight_flags);
    scene->dirty_blocks[index / INSTANCES_PER_BLOCK] = true;
}

void viewer_scene_set_highlight(struct viewer_scene *scene, fpk_object handle,
                                enum highlight_flag flag, bool on) {
    const size_t index = viewer_scene_index(scene, handle);
    unsigned *flags = &scene->objects[index].highlight_flags;
    *flags = on ? *flags | (unsigned)flag : *flags & ~(unsigned)flag;
    update_highlight(scene, index);
}

void viewer_scene_set_state(struct viewer_scene *scene, size_t index, enum object_state state) {
    struct object *object = &scene->objects[index];
    fpk_object_desc desc;
    require(fpk_scene_get_object(scene->pick_scene, scene->handles[index], &desc),
            "look up an object");
    desc.hidden = state == STATE_HIDDEN;
    desc.layer = layer_of(scene, index, state);
    if (object->pass != PASS_GIZMO) {
        scene->hidden_count += (size_t)(desc.hidden - (object->state == STATE_HIDDEN));
        scene->locked_count += (size_t)((state == STATE_LOCKED) - (object->state == STATE_LOCKED));
    }
    require(fpk_scene_set_object(scene->pick_scene, scene->handles[index], &desc),
            "change an object");
    object->state = state;
    scene->instances[index].color =
        WITH_ALPHA(scene->instances[index].color, desc.hidden ? 0U : 0xFFU);
    update_highlight(scene, index);
    scene->edited = true;
}

void viewer_scene_update_transforms(struct viewer_scene *scene, size_t first, size_t count) {
    succeeded(fpk_scene_set_transforms(scene->pick_scene, scene->handles + first, count,
                                       scene->instances[first].transform.raw[0],
                                       sizeof(struct instance)),
              "move an object");
    for (size_t block = first / INSTANCES_PER_BLOCK; block * INSTANCES_PER_BLOCK < first + count;
         block++) {
        scene->dirty_blocks[block] = true;
    }
    scene->edited = true;
}

double viewer_scene_commit(struct viewer_scene *scene) {
    if (!scene->edited) {
        return 0;
    }
    scene->edited = false;
    const double start = clock_seconds();
    require(fpk_scene_commit(scene->pick_scene), "commit the scene");
    return clock_seconds() - start;
}

size_t viewer_scene_upload(struct viewer_scene *scene) {
    size_t bytes = 0;
    for (size_t first = 0; first < scene->count; first += INSTANCES_PER_BLOCK) {
        size_t end = first;
        while (end < scene->count && scene->dirty_blocks[end / INSTANCES_PER_BLOCK]) {
            scene->dirty_blocks[end / INSTANCES_PER_BLOCK] = false;
            end += INSTANCES_PER_BLOCK;
        }
        if (end > first) {
            const size_t count = (end < scene->count ? end : scene->count) - first;
            gpu_buffer_write(scene->gpu, scene->instance_buffer, first * sizeof(struct instance),
                             scene->instances + first, count * sizeof(struct instance));
            bytes += count * sizeof(struct instance);
            first = end;
        }
    }
    return bytes;
}
