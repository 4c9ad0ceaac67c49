/* The renderer interface: buffers, textures, and one shader that draws everything.
 * A call that the device refuses says so and ends the program. A device that is lost is replaced,
 * with all its buffers and textures, at the cost of one frame. */
#ifndef FASTPICK_VIEWER_GPU_H
#define FASTPICK_VIEWER_GPU_H

#include "window.h"

#include "support/aabb.h"
#include "support/image.h"

struct gpu;
struct gpu_buffer;
struct gpu_texture;

typedef uint32_t rgba; /* 0xRRGGBBAA */

/* A stroke is a line or a dot of constant width on screen. Its quad is spread by the shader. */
struct vertex {
    fpk_vec3 position;
    fpk_vec3 normal; /* of a stroke: its direction */
    fpk_vec2 uv;     /* of a stroke: logical pixels across it and along it */
    rgba color;
    float lift; /* of a stroke: the part of the way to the near plane that its depth moves */
};

struct instance {
    mat4s transform;
    rgba color;     /* with an alpha of 0, it is not drawn */
    rgba highlight; /* laid over the surface, by its alpha */
    uint32_t id;
};

/* In rows of 16 bytes, as both shading languages lay them out. */
struct uniforms {
    mat4s view_projection; /* to a clip-space depth of 0 to 1, either way round */
    vec3s eye;             /* of an orthographic camera: from its target to its eye */
    float perspective;     /* 1 or 0, as are cut, lit, stroke and ids */
    vec3s light;           /* the direction towards the light */
    float near_depth;
    fpk_vec2 half_screen; /* physical pixels */
    float scale;
    float unused;
    float cut, lit, stroke, ids;
    vec3s up;           /* of the world: faces that turn to it are lighter */
    float alpha_cutoff; /* where the top mipmap's alpha is less, nothing is drawn */
    fpk_plane section;  /* with `cut`, what is on its negative side is not drawn */
};

enum gpu_buffer_kind {
    GPU_VERTICES, /* or instances; written in parts */
    GPU_INDICES,  /* 32 bits each */
    GPU_STREAM    /* vertices that each write replaces, from offset 0 */
};

enum gpu_layer {
    GPU_SOLID,       /* tests and writes depth */
    GPU_TRANSLUCENT, /* tests depth, and blends */
    GPU_FLAT         /* blends */
};

/* What a texture shows outside of UVs from 0 to 1. */
enum gpu_wrap { GPU_REPEAT, GPU_CLAMP, GPU_MIRROR };

/* Instances of a list of triangles. No face is culled. */
struct gpu_draw {
    const struct gpu_buffer *vertices;
    const struct gpu_buffer *indices; /* NULL: the vertices in order */
    uint32_t count;                   /* of indices, else of vertices */
    const struct gpu_buffer *instances;
    uint32_t first_instance, instance_count;
    const struct gpu_texture *texture;
    enum gpu_wrap wrap[2]; /* along u and v */
};

extern const char *const gpu_name;

struct gpu *gpu_create(struct window *window);
void gpu_destroy(struct gpu *gpu);

/* `data` may be NULL. */
struct gpu_buffer *gpu_buffer_create(struct gpu *gpu, enum gpu_buffer_kind kind, const void *data,
                                     size_t size);
void gpu_buffer_write(struct gpu *gpu, struct gpu_buffer *buffer, size_t offset, const void *data,
                      size_t size);
void gpu_buffer_destroy(struct gpu_buffer *buffer); /* NULL is ignored */

/* At 64 MiB, a texture of this side is within what Direct3D's feature level 10.1 promises. */
#define GPU_SAFE_TEXTURE_SIDE 4096U

/* With mipmaps. One that is too large for the device is scaled down. */
struct gpu_texture *gpu_texture_create(struct gpu *gpu, const image *picture);
void gpu_texture_destroy(struct gpu_texture *texture); /* NULL is ignored */

/* Starts a frame off screen, in transparent black. Its depth is not yet cleared. */
void gpu_begin(struct gpu *gpu, uint32_t width, uint32_t height, bool antialiased);
void gpu_clear_depth(struct gpu *gpu, float far_depth);
/* For the draws that follow. The depth test follows uniforms->near_depth. */
void gpu_use(struct gpu *gpu, const struct uniforms *uniforms, enum gpu_layer layer);
void gpu_draw(struct gpu *gpu, const struct gpu_draw *draw);

/* These end the frame, and return false if it must be drawn again. `picture` has its size. */
bool gpu_present(struct gpu *gpu);
bool gpu_read(struct gpu *gpu, image *picture);

/* Whether the system turned down the last frame as one that nobody can see, and still would. */
bool gpu_is_occluded(struct gpu *gpu);

#endif
