#include "stage.h"

#include "failure.h"
#include "palette.h"

#include "support/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void *duplicate(const void *items, size_t count, size_t size) {
    void *copy = allocate(count, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

void stage_init(struct stage *stage, struct gpu *gpu, fpk_jobs jobs) {
    *stage = (struct stage){.gpu = gpu, .jobs = jobs};
    require(fpk_scene_create(&(fpk_scene_desc){.jobs = jobs}, &stage->scene), "make the scene");
    uint8_t white[] = {255, 255, 255, 255};
    stage_add_texture(stage, &(image){1, 1, white});
}

void stage_free(struct stage *stage) {
    fpk_scene_destroy(stage->scene);
    for (size_t i = 0; i < stage->form_count; i++) {
        const struct form *form = &stage->forms[i];
        fpk_mesh_release(form->shape.mesh);
        free(form->positions);
        free(form->corners);
        gpu_buffer_destroy(form->vertices);
        gpu_buffer_destroy(form->indices);
    }
    for (size_t i = 0; i < stage->texture_count; i++) {
        gpu_texture_destroy(stage->textures[i]);
    }
    for (size_t i = 0; i < stage->count; i++) {
        free(stage->objects[i].name);
    }
    gpu_buffer_destroy(stage->instance_buffer);
    free(stage->forms);
    free(stage->textures);
    free(stage->batches);
    free(stage->objects);
    free(stage->instances);
    free(stage->handles);
    free(stage->stale_blocks);
}

uint32_t stage_add_texture(struct stage *stage, const image *picture) {
    stage->textures = reserve(stage->textures, &stage->texture_capacity, stage->texture_count + 1,
                              sizeof(struct gpu_texture *));
    stage->textures[stage->texture_count] = gpu_texture_create(stage->gpu, picture);
    return (uint32_t)stage->texture_count++;
}

static uint32_t add_form(struct stage *stage, struct form form, struct geometry *drawn) {
    form.vertices = gpu_buffer_create(stage->gpu, GPU_VERTICES, drawn->vertices,
                                      drawn->vertex_count * sizeof(struct vertex));
    form.drawn_count = (uint32_t)drawn->vertex_count;
    if (drawn->index_count > 0) {
        form.indices = gpu_buffer_create(stage->gpu, GPU_INDICES, drawn->indices,
                                         drawn->index_count * sizeof(uint32_t));
        form.drawn_count = (uint32_t)drawn->index_count;
    }
    geometry_free(drawn);
    stage->forms = reserve(stage->forms, &stage->form_capacity, stage->form_count + 1, sizeof form);
    stage->forms[stage->form_count] = form;
    return (uint32_t)stage->form_count++;
}

static void build_mesh(const struct stage *stage, struct form *form, size_t vertex_count,
                       size_t index_count) {
    const fpk_mesh_desc desc = {.positions = form->positions,
                                .vertex_count = vertex_count,
                                .indices = form->corners,
                                .index_count = index_count,
                                .topology = form->topology,
                                .jobs = stage->jobs};
    require(fpk_mesh_create(&desc, &form->shape.mesh), "build a mesh");
}

uint32_t stage_add_mesh(struct stage *stage, struct geometry *surface) {
    struct form form = {.positions = allocate(surface->vertex_count, sizeof(fpk_vec3)),
                        .corners =
                            duplicate(surface->indices, surface->index_count, sizeof(uint32_t))};
    for (size_t i = 0; i < surface->vertex_count; i++) {
        form.positions[i] = surface->vertices[i].position;
    }
    build_mesh(stage, &form, surface->vertex_count, surface->index_count);
    return add_form(stage, form, surface);
}

uint32_t stage_add_strokes(struct stage *stage, fpk_topology topology, const fpk_vec3 *positions,
                           size_t vertex_count, const uint32_t *indices, size_t index_count) {
    struct form form = {.topology = topology,
                        .positions = duplicate(positions, vertex_count, sizeof *positions),
                        .corners = duplicate(indices, index_count, sizeof *indices)};
    build_mesh(stage, &form, vertex_count, index_count);

    const size_t ends = topology == FPK_LINES ? 2 : 1;
    const struct pen pen = {WHITE, topology == FPK_LINES ? 1.6F : 2.5F, false};
    struct geometry strokes = {0};
    for (size_t i = 0; i < index_count; i += ends) {
        geometry_add_stroke(&strokes, to_cglm(positions[indices[i]]),
                            to_cglm(positions[indices[i + ends - 1]]), pen);
    }
    return add_form(stage, form, &strokes);
}

uint32_t stage_add_shape(struct stage *stage, fpk_shape shape, uint32_t segments) {
    struct form form = {.shape = {.shape = shape,
                                  .box = {{-1, -1, -1}, {1, 1, 1}},
                                  .sphere = {.radius = 1},
                                  .capsule = {{0, -0.5F, 0}, {0, 0.5F, 0}, 0.5F}}};
    struct geometry drawn = {0};
    if (shape == FPK_SHAPE_BOX) {
        geometry_add_cube(&drawn);
    } else {
        const float radius = shape == FPK_SHAPE_SPHERE ? 1 : form.shape.capsule.radius;
        geometry_add_capsule(&drawn, radius, 1 - radius, segments);
        form.sag = 2 * (1 - cosf(FULL_TURN / 2 / (float)segments));
    }
    return add_form(stage, form, &drawn);
}

void stage_add_object(struct stage *stage, const struct placement *placement) {
    const size_t index = stage->count++;
    stage->objects =
        reserve(stage->objects, &stage->object_capacity, stage->count, sizeof(struct object));
    stage->instances =
        reserve(stage->instances, &stage->instance_capacity, stage->count, sizeof(struct instance));
    const enum pass pass =
        stage->forms[placement->form].topology == FPK_TRIANGLES ? PASS_SURFACES : PASS_STROKES;
    stage->objects[index] =
        (struct object){.name = duplicate(placement->name, strlen(placement->name) + 1, 1),
                        .form = placement->form,
                        .texture = placement->texture,
                        .pass = placement->gizmo ? PASS_GIZMO : pass};
    stage->instances[index] =
        (struct instance){.transform = placement->transform, .color = placement->color};
    stage->content_count += placement->gizmo ? 0 : 1;
}

static int compare_batches(const struct object *a, const struct object *b) {
    const uint32_t keys[][2] = {{a->pass, b->pass}, {a->form, b->form}, {a->texture, b->texture}};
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

static void sort_objects(struct stage *stage) {
    struct sort_entry *entries = allocate(stage->count, sizeof *entries);
    for (size_t i = 0; i < stage->count; i++) {
        entries[i] = (struct sort_entry){stage->objects[i], stage->instances[i], i};
    }
    qsort(entries, stage->count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < stage->count; i++) {
        stage->objects[i] = entries[i].object;
        stage->instances[i] = entries[i].instance;
        stage->instances[i].id = (uint32_t)i + 1;
    }
    free(entries);
}

static void add_to_batch(struct stage *stage, size_t index) {
    if (index == 0 || compare_batches(&stage->objects[index - 1], &stage->objects[index]) != 0) {
        stage->batches = reserve(stage->batches, &stage->batch_capacity, stage->batch_count + 1,
                                 sizeof(struct batch));
        stage->batches[stage->batch_count++] = (struct batch){(uint32_t)index, 0};
    }
    stage->batches[stage->batch_count - 1].count++;
}

static void add_to_scene(struct stage *stage, size_t index) {
    fpk_object_desc desc = stage_form(stage, index)->shape;
    desc.transform = stage->instances[index].transform.raw[0];
    desc.user_data = index;
    if (stage->objects[index].pass == PASS_GIZMO) {
        desc.layer = GIZMO_LAYER;
        desc.priority = 1;
    }
    require(fpk_scene_add(stage->scene, &desc, &stage->handles[index]), "add an object");
}

void stage_finish(struct stage *stage) {
    sort_objects(stage);
    stage->handles = allocate(stage->count, sizeof *stage->handles);
    stage->stale_blocks = allocate(stage->count / INSTANCES_PER_BLOCK + 1, sizeof(bool));
    for (size_t i = 0; i < stage->count; i++) {
        add_to_batch(stage, i);
        add_to_scene(stage, i);
    }
    stage->instance_buffer = gpu_buffer_create(stage->gpu, GPU_VERTICES, stage->instances,
                                               stage->count * sizeof(struct instance));
    stage->edited = true;
}

size_t stage_index(const struct stage *stage, fpk_object handle) {
    fpk_object_desc desc;
    require(fpk_scene_get_object(stage->scene, handle, &desc), "look up an object");
    return (size_t)desc.user_data;
}

const struct form *stage_form(const struct stage *stage, size_t index) {
    return &stage->forms[stage->objects[index].form];
}

fpk_box stage_bounds(const struct stage *stage, const fpk_object *handles, size_t count) {
    fpk_box all = aabb_empty();
    for (size_t i = 0; i < count; i++) {
        fpk_box one;
        if (succeeded(fpk_scene_get_bounds(stage->scene, handles[i], &one), "measure an object")) {
            all = aabb_grow(aabb_grow(all, one.min), one.max);
        }
    }
    return all;
}

static rgba highlight_of(unsigned marks) {
    const bool hovered = (marks & MARK_HOVERED) != 0;
    if ((marks & (MARK_SELECTED | MARK_IN_REGION)) != 0) {
        return WITH_ALPHA(hovered ? COLOR_SELECTED_HOVERED : COLOR_SELECTED, 0xE0U);
    }
    return WITH_ALPHA(COLOR_HOVERED, hovered ? 0x78U : 0U);
}

void stage_mark(struct stage *stage, fpk_object handle, enum mark mark, bool on) {
    const size_t index = stage_index(stage, handle);
    unsigned *marks = &stage->objects[index].marks;
    *marks = on ? *marks | (unsigned)mark : *marks & ~(unsigned)mark;
    stage->instances[index].highlight = highlight_of(*marks);
    stage->stale_blocks[index / INSTANCES_PER_BLOCK] = true;
}

void stage_moved(struct stage *stage, size_t first, size_t count) {
    succeeded(fpk_scene_set_transforms(stage->scene, stage->handles + first, count,
                                       stage->instances[first].transform.raw[0],
                                       sizeof(struct instance)),
              "move an object");
    for (size_t block = first / INSTANCES_PER_BLOCK; block * INSTANCES_PER_BLOCK < first + count;
         block++) {
        stage->stale_blocks[block] = true;
    }
    stage->edited = true;
}

double stage_commit(struct stage *stage) {
    if (!stage->edited) {
        return 0;
    }
    stage->edited = false;
    const double start = clock_seconds();
    require(fpk_scene_commit(stage->scene), "commit the scene");
    return clock_seconds() - start;
}

size_t stage_upload(struct stage *stage) {
    size_t bytes = 0;
    for (size_t first = 0; first < stage->count; first += INSTANCES_PER_BLOCK) {
        size_t end = first;
        while (end < stage->count && stage->stale_blocks[end / INSTANCES_PER_BLOCK]) {
            stage->stale_blocks[end / INSTANCES_PER_BLOCK] = false;
            end += INSTANCES_PER_BLOCK;
        }
        if (end > first) {
            const size_t count = (end < stage->count ? end : stage->count) - first;
            gpu_buffer_write(stage->gpu, stage->instance_buffer, first * sizeof(struct instance),
                             stage->instances + first, count * sizeof(struct instance));
            bytes += count * sizeof(struct instance);
            first = end;
        }
    }
    return bytes;
}
