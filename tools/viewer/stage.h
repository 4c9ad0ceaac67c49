/* What is on show. Each object is in the fpk_scene and on the GPU, and this keeps the two alike.
 * Add forms, textures and objects, call stage_finish, and from then on move and mark them. */
#ifndef FASTPICK_VIEWER_STAGE_H
#define FASTPICK_VIEWER_STAGE_H

#include "geometry.h"

#include <fastpick/fastpick.h>

#define PLAIN_TEXTURE 0U /* white */
#define GIZMO_LAYER 1U
#define INSTANCES_PER_BLOCK 64U

/* What objects are instances of. */
struct form {
    fpk_object_desc shape;
    fpk_topology topology;
    fpk_vec3 *positions; /* of a mesh, to outline a primitive */
    uint32_t *corners;
    float sag; /* how far inside a round shape its triangles lie, as a share of its radius */
    struct gpu_buffer *vertices, *indices;
    uint32_t drawn_count;
};

enum mark { MARK_HOVERED = 1, MARK_SELECTED = 2, MARK_IN_REGION = 4 };

/* In the order of drawing. */
enum pass { PASS_SURFACES, PASS_STROKES, PASS_GIZMO };

struct object {
    char *name;
    uint32_t form, texture;
    enum pass pass;
    unsigned marks;
};

/* A run of objects that one draw serves. */
struct batch {
    uint32_t first, count;
};

struct stage {
    struct gpu *gpu;
    fpk_jobs jobs;
    fpk_scene *scene;
    struct form *forms;
    size_t form_count, form_capacity;
    struct gpu_texture **textures;
    size_t texture_count, texture_capacity;
    struct batch *batches;
    size_t batch_count, batch_capacity;

    /* Three arrays, by object. Its place in them is its user_data, and one less than its ID. */
    struct object *objects;
    struct instance *instances;
    fpk_object *handles;
    size_t count, object_capacity, instance_capacity;
    size_t content_count; /* the gizmo's parts come after these */

    struct gpu_buffer *instance_buffer;
    bool *stale_blocks; /* of instances that the GPU has yet to get */
    bool edited;
};

void stage_init(struct stage *stage, struct gpu *gpu, fpk_jobs jobs);
void stage_free(struct stage *stage);

/* These return the number by which objects refer to it. Those that take a geometry free it. */
uint32_t stage_add_texture(struct stage *stage, const image *picture);
uint32_t stage_add_mesh(struct stage *stage, struct geometry *surface);
uint32_t stage_add_strokes(struct stage *stage, fpk_topology topology, const fpk_vec3 *positions,
                           size_t vertex_count, const uint32_t *indices, size_t index_count);
/* A box, sphere or capsule from -1 to 1 on y. The round ones have `segments` around. */
uint32_t stage_add_shape(struct stage *stage, fpk_shape shape, uint32_t segments);

struct placement {
    const char *name;
    uint32_t form, texture;
    rgba color;
    mat4s transform;
    bool gizmo;
};
void stage_add_object(struct stage *stage, const struct placement *placement);

/* Sorts the objects into batches, in which they keep their order, and fills the scene. */
void stage_finish(struct stage *stage);

size_t stage_index(const struct stage *stage, fpk_object handle);
const struct form *stage_form(const struct stage *stage, size_t index);
fpk_box stage_bounds(const struct stage *stage, const fpk_object *handles, size_t count);

void stage_mark(struct stage *stage, fpk_object handle, enum mark mark, bool on);
/* Tells the scene and the GPU of new transforms in stage->instances. */
void stage_moved(struct stage *stage, size_t first, size_t count);
/* Returns the seconds that it took; 0 if nothing was edited. */
double stage_commit(struct stage *stage);
/* Sends the GPU the instances that have changed, and returns their size in bytes. */
size_t stage_upload(struct stage *stage);

#endif
