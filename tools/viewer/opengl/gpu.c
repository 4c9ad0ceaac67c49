/* gpu.h on OpenGL 3.3. */
#include "gpu.h"

#include "failure.h"
#include "sdl_window.h"
#include "shader.h"
#include "shrink.h"

#ifdef __APPLE__
#define GL_SILENCE_DEPRECATION
#include <OpenGL/gl3.h>
#else
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#endif

#include <stdlib.h>

struct target {
    GLuint framebuffer, color, depth;
};

/* Destroying the context frees its OpenGL objects. */
struct gpu {
    SDL_Window *window;
    SDL_GLContext context;
    struct target drawn, resolved;
    GLsizei width, height, samples;
};

struct gpu_buffer {
    GLuint name;
    GLenum usage;
};

struct gpu_texture {
    GLuint name;
};

struct attribute {
    GLint components;
    GLenum type;
    size_t offset;
};

/* In the order of the shader's locations. */
static const struct attribute attributes[] = {
    {3, GL_FLOAT, offsetof(struct vertex, position)},
    {3, GL_FLOAT, offsetof(struct vertex, normal)},
    {2, GL_FLOAT, offsetof(struct vertex, uv)},
    {4, GL_UNSIGNED_BYTE, offsetof(struct vertex, color)},
    {1, GL_FLOAT, offsetof(struct vertex, lift)},
    {4, GL_FLOAT, offsetof(struct instance, transform.col[0])},
    {4, GL_FLOAT, offsetof(struct instance, transform.col[1])},
    {4, GL_FLOAT, offsetof(struct instance, transform.col[2])},
    {4, GL_FLOAT, offsetof(struct instance, transform.col[3])},
    {4, GL_UNSIGNED_BYTE, offsetof(struct instance, color)},
    {4, GL_UNSIGNED_BYTE, offsetof(struct instance, highlight)},
    {4, GL_UNSIGNED_BYTE, offsetof(struct instance, id)},
};
enum { VERTEX_ATTRIBUTES = 5 };

const char *const gpu_name = "OpenGL 3.3";

static void check(const char *action) {
    const GLenum error = glGetError();
    if (error != GL_NO_ERROR) {
        fail("the graphics device cannot %s (OpenGL error 0x%x)", action, error);
    }
}

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    const char *const parts[] = {shader_header, source};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        char message[1024] = "";
        glGetShaderInfoLog(shader, sizeof message, NULL, message);
        fail("cannot compile the shader: %s", message);
    }
    glAttachShader(program, shader);
}

static void create_pipeline(void) {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);
    check("link the shader");

    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, name);
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    for (GLuint i = 0; i < COUNT_OF(attributes); i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, i < VERTEX_ATTRIBUTES ? 0 : 1);
    }
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDisable(GL_DITHER); /* colours may be object IDs */
}

static struct target create_target(void) {
    struct target target = {0};
    glGenFramebuffers(1, &target.framebuffer);
    glGenRenderbuffers(1, &target.color);
    glGenRenderbuffers(1, &target.depth);
    return target;
}

struct gpu *gpu_create(struct window *window) {
    struct gpu *gpu = allocate(1, sizeof *gpu);
    gpu->window = window->handle;
    gpu->context = SDL_GL_CreateContext(window->handle);
    if (gpu->context == NULL) {
        fail("no graphics device with OpenGL 3.3: %s", SDL_GetError());
    }
    SDL_GL_SetSwapInterval(1);
    create_pipeline();
    gpu->drawn = create_target();
    gpu->resolved = create_target();
    return gpu;
}

void gpu_destroy(struct gpu *gpu) {
    SDL_GL_DeleteContext(gpu->context);
    free(gpu);
}

struct gpu_buffer *gpu_buffer_create(struct gpu *gpu, enum gpu_buffer_kind kind, const void *data,
                                     size_t size) {
    (void)gpu;
    struct gpu_buffer *buffer = allocate(1, sizeof *buffer);
    buffer->usage = kind == GPU_STREAM ? GL_STREAM_DRAW : GL_STATIC_DRAW;
    glGenBuffers(1, &buffer->name);
    glBindBuffer(GL_ARRAY_BUFFER, buffer->name);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, buffer->usage);
    check("make a buffer");
    return buffer;
}

void gpu_buffer_write(struct gpu *gpu, struct gpu_buffer *buffer, size_t offset, const void *data,
                      size_t size) {
    (void)gpu;
    glBindBuffer(GL_ARRAY_BUFFER, buffer->name);
    if (buffer->usage == GL_STREAM_DRAW) {
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, buffer->usage);
    } else {
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
    }
}

void gpu_buffer_destroy(struct gpu_buffer *buffer) {
    if (buffer != NULL) {
        glDeleteBuffers(1, &buffer->name);
        free(buffer);
    }
}

struct gpu_texture *gpu_texture_create(struct gpu *gpu, const image *picture) {
    (void)gpu;
    struct gpu_texture *texture = allocate(1, sizeof *texture);
    glGenTextures(1, &texture->name);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    GLint largest_side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest_side);
    image smaller = shrink_to_fit(picture, (uint32_t)largest_side);
    const image *fitted = smaller.pixels != NULL ? &smaller : picture;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)fitted->width, (GLsizei)fitted->height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, fitted->pixels);
    image_free(&smaller);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    check("make a texture");
    return texture;
}

void gpu_texture_destroy(struct gpu_texture *texture) {
    if (texture != NULL) {
        glDeleteTextures(1, &texture->name);
        free(texture);
    }
}

static void size_target(const struct gpu *gpu, const struct target *target, GLsizei samples) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, target->color);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_RGBA8, gpu->width, gpu->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target->color);
    if (target == &gpu->drawn) {
        glBindRenderbuffer(GL_RENDERBUFFER, target->depth);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_DEPTH_COMPONENT32F,
                                         gpu->width, gpu->height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                  target->depth);
    }
    check("draw a frame of this size");
}

void gpu_begin(struct gpu *gpu, uint32_t width, uint32_t height, bool antialiased) {
    const GLsizei samples = antialiased ? 4 : 0;
    if (gpu->width != (GLsizei)width || gpu->height != (GLsizei)height || gpu->samples != samples) {
        gpu->width = (GLsizei)width;
        gpu->height = (GLsizei)height;
        gpu->samples = samples;
        size_target(gpu, &gpu->drawn, samples);
        size_target(gpu, &gpu->resolved, 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, gpu->drawn.framebuffer);
    glViewport(0, 0, gpu->width, gpu->height);
    glClear(GL_COLOR_BUFFER_BIT);
}

void gpu_clear_depth(struct gpu *gpu, float far_depth) {
    (void)gpu;
    glDepthMask(GL_TRUE);
    glClearBufferfv(GL_DEPTH, 0, &far_depth);
}

void gpu_use(struct gpu *gpu, const struct uniforms *uniforms, enum gpu_layer layer) {
    (void)gpu;
    glBufferData(GL_UNIFORM_BUFFER, sizeof *uniforms, uniforms, GL_STREAM_DRAW);
    (layer == GPU_FLAT ? glDisable : glEnable)(GL_DEPTH_TEST);
    (layer == GPU_SOLID ? glDisable : glEnable)(GL_BLEND);
    glDepthMask(layer == GPU_SOLID);
    glDepthFunc(uniforms->near_depth > 0 ? GL_GREATER : GL_LESS);
}

static void point_attributes(GLuint first, GLuint end, const struct gpu_buffer *buffer,
                             size_t stride, size_t first_element) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer->name);
    for (GLuint i = first; i < end; i++) {
        const uintptr_t offset = first_element * stride + attributes[i].offset;
        glVertexAttribPointer(i, attributes[i].components, attributes[i].type, GL_TRUE,
                              (GLsizei)stride,
                              (const void *)offset); /* NOLINT(performance-no-int-to-ptr) */
    }
}

void gpu_draw(struct gpu *gpu, const struct gpu_draw *draw) {
    (void)gpu;
    point_attributes(0, VERTEX_ATTRIBUTES, draw->vertices, sizeof(struct vertex), 0);
    point_attributes(VERTEX_ATTRIBUTES, COUNT_OF(attributes), draw->instances,
                     sizeof(struct instance), draw->first_instance);
    glBindTexture(GL_TEXTURE_2D, draw->texture->name);
    static const GLint wraps[] = {[GPU_REPEAT] = GL_REPEAT,
                                  [GPU_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [GPU_MIRROR] = GL_MIRRORED_REPEAT};
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[draw->wrap[0]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[draw->wrap[1]]);
    const GLsizei count = (GLsizei)draw->count;
    const GLsizei instances = (GLsizei)draw->instance_count;
    if (draw->indices == NULL) {
        glDrawArraysInstanced(GL_TRIANGLES, 0, count, instances);
    } else {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, draw->indices->name);
        glDrawElementsInstanced(GL_TRIANGLES, count, GL_UNSIGNED_INT, NULL, instances);
    }
}

static void copy_frame(const struct gpu *gpu, GLuint from, GLuint to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, gpu->width, gpu->height, 0, 0, gpu->width, gpu->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* In two steps, since samples resolve only into a buffer of the same format. */
bool gpu_present(struct gpu *gpu) {
    copy_frame(gpu, gpu->drawn.framebuffer, gpu->resolved.framebuffer);
    copy_frame(gpu, gpu->resolved.framebuffer, 0);
    check("draw");
    SDL_GL_SwapWindow(gpu->window);
    return true;
}

bool gpu_read(struct gpu *gpu, image *picture) {
    copy_frame(gpu, gpu->drawn.framebuffer, gpu->resolved.framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, gpu->resolved.framebuffer);
    for (GLint row = 0; row < gpu->height; row++) { /* OpenGL's first row is the bottom one */
        glReadPixels(0, gpu->height - 1 - row, gpu->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     picture->pixels + (size_t)row * picture->width * 4);
    }
    check("read the frame");
    return true;
}

bool gpu_is_occluded(struct gpu *gpu) {
    (void)gpu;
    return false;
}
