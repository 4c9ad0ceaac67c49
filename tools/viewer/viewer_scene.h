/* The viewer's objects. Each is in the fpk_scene and on the GPU, and this keeps the two in sync.
 * Add prototypes, textures and objects, call viewer_scene_finish, and then move and highlight the
 * objects. */
#ifndef FASTPICK_VIEWER_VIEWER_SCENE_H
#define FASTPICK_VIEWER_VIEWER_SCENE_H

#include "geometry.h"

#include <fastpick/fastpick.h>

#define PLAIN_TEXTURE 0U /* white */
#define INSTANCES_PER_BLOCK 64U

/* A query names layers, so there is one for each kind of object that it tells apart. */
enum layer { PLAIN_LAYER, GIZMO_LAYER, LOCKED_LAYER, MASKED_LAYER, LOCKED_MASKED_LAYER };
#define LOCKED_LAYERS (1U << LOCKED_LAYER | 1U << LOCKED_MASKED_LAYER)
#define MASKED_LAYERS (1U << MASKED_LAYER | 1U << LOCKED_MASKED_LAYER)

struct texture {
    struct gpu_texture *drawn;
    image mask; /* the same picture, kept for picks if its alpha makes holes; else zeroed */
};

/* How a prototype reads its objects' texture. */
struct sampling {
    enum gpu_wrap wrap[2]; /* along u and v */
    float alpha_cutoff;    /* a hole is where the texture's alpha is less; 0 if there are none */
};

/* A mesh or an analytic shape that objects share, with its GPU buffers. */
struct prototype {
    fpk_object_desc shape;
    fpk_topology topology;
    fpk_vec3 *positions; /* a mesh's vertices, kept to outline the picked primitive */
    uint32_t *corners;
    size_t index_count; /* of the corners */
    struct sampling sampling;
    fpk_vec2 *uvs; /* of the vertices, if the texture is a mask; else NULL */
    /* How far inside a sphere or capsule its drawn triangles lie, as a fraction of its radius. */
    float tessellation_error;
    struct gpu_buffer *vertices, *indices;
    uint32_t drawn_count;
};

enum highlight_flag { HIGHLIGHT_HOVERED = 1, HIGHLIGHT_SELECTED = 2, HIGHLIGHT_IN_REGION = 4 };

/* In the order of drawing. */
enum pass { PASS_SURFACES, PASS_STROKES, PASS_GIZMO };

/* A locked object is drawn and hides others, but cannot be selected. */
enum object_state { STATE_NORMAL, STATE_HIDDEN, STATE_LOCKED };

struct object {
    char *name;
    uint32_t prototype, texture;
    enum pass pass;
    enum object_state state;
    unsigned highlight_flags;
};

/* Consecutive objects that share one instanced draw call. */
struct batch {
    uint32_t first, count;
};

struct viewer_scene {
    struct gpu *gpu;
    fpk_jobs jobs;
    fpk_scene *pick_scene;
    fpk_vec3d origin; /* where the scene's zero is in the model's file */
    struct prototype *prototypes;
    size_t prototype_count, prototype_capacity;
    struct texture *textures;
    size_t texture_count, texture_capacity;
    struct batch *batches;
    size_t batch_count, batch_capacity;

    /* Parallel arrays. An object's index is its user_data; its ID on the GPU is the index + 1. */
    struct object *objects;
    struct instance *instances;
    fpk_object *handles;
    size_t count, object_capacity, instance_capacity;
    size_t content_count;              /* the gizmo's parts come after these */
    size_t hidden_count, locked_count; /* of the content */

    bool has_masks; /* some prototype has an alpha_cutoff */
    bool is_cut;
    fpk_plane section; /* with a unit normal; it cuts the picture and every query alike */

    struct gpu_buffer *instance_buffer;
    bool *dirty_blocks; /* blocks of instances that changed since the last upload */
    bool edited;
};

void viewer_scene_init(struct viewer_scene *scene, struct gpu *gpu, fpk_jobs jobs);
void viewer_scene_free(struct viewer_scene *scene);

/* These return the index of the new texture or prototype. Those that take a geometry free it. */
uint32_t viewer_scene_add_texture(struct viewer_scene *scene, const image *picture);
/* A texture whose alpha makes holes. It is scaled down here if some device might do so, so that
 * picks and the GPU read the same texels. */
uint32_t viewer_scene_add_mask(struct viewer_scene *scene, const image *picture);
uint32_t viewer_scene_add_mesh(struct viewer_scene *scene, struct geometry *surface);
uint32_t viewer_scene_add_strokes(struct viewer_scene *scene, fpk_topology topology,
                                  const fpk_vec3 *positions, size_t vertex_count,
                                  const uint32_t *indices, size_t index_count);
/* A box, sphere or capsule from -1 to 1 on y. The round ones have `segments` around. */
uint32_t viewer_scene_add_shape(struct viewer_scene *scene, fpk_shape shape, uint32_t segments);

/* Until this call, a prototype repeats its texture and has no holes. `uvs` is NULL unless its
 * objects' texture is a mask; the scene frees it. */
void viewer_scene_set_sampling(struct viewer_scene *scene, uint32_t prototype,
                               struct sampling sampling, fpk_vec2 *uvs);

struct placement {
    const char *name;
    uint32_t prototype, texture;
    rgba color;
    mat4s transform;
    bool gizmo;
};
void viewer_scene_add_object(struct viewer_scene *scene, const struct placement *placement);

/* Sorts the objects into batches, in which they keep their order, and fills the fpk_scene. */
void viewer_scene_finish(struct viewer_scene *scene);

size_t viewer_scene_index(const struct viewer_scene *scene, fpk_object handle);
const struct prototype *viewer_scene_prototype(const struct viewer_scene *scene, size_t index);
fpk_box viewer_scene_bounds(const struct viewer_scene *scene, const fpk_object *handles,
                            size_t count);

void viewer_scene_set_highlight(struct viewer_scene *scene, fpk_object handle,
                                enum highlight_flag flag, bool on);
void viewer_scene_set_state(struct viewer_scene *scene, size_t index, enum object_state state);
/* Tells the fpk_scene and the GPU of new transforms in scene->instances. */
void viewer_scene_update_transforms(struct viewer_scene *scene, size_t first, size_t count);
/* Commits the fpk_scene, and returns the time in seconds; 0 if nothing was edited. */
double viewer_scene_commit(struct viewer_scene *scene);
/* Sends the GPU the instances that have changed, and returns their size in bytes. */
size_t viewer_scene_upload(struct viewer_scene *scene);

#endif
