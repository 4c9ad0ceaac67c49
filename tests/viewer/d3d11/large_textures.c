/* A texture that is too large for the device is drawn at a smaller size. */
#include "cases.h"
#include "session.h"

#include "gpu.h"
#include "shrink.h"

#include <stdlib.h>
#include <string.h>

enum { LONG_SIDE = 12001, SHORT_SIDE = 6, FRAME_SIDE = 64 };

/* Red rises along the long side, and green alternates between 0 and 200. */
static image strip(bool is_tall) {
    image picture;
    EXPECT(image_create(is_tall ? SHORT_SIDE : LONG_SIDE, is_tall ? LONG_SIDE : SHORT_SIDE,
                        &picture) == NULL);
    for (size_t i = 0; i < (size_t)LONG_SIDE * SHORT_SIDE; i++) {
        const size_t along = is_tall ? i / SHORT_SIDE : i % LONG_SIDE;
        const uint8_t texel[4] = {(uint8_t)(along * 256 / LONG_SIDE), along % 2 == 0 ? 0 : 200, 0,
                                  255};
        memcpy(picture.pixels + 4 * i, texel, sizeof texel);
    }
    return picture;
}

/* Stretches the texture over the frame. */
static void draw_texture(struct gpu *gpu, const struct gpu_texture *texture, image *frame) {
    const struct vertex corners[] = {
        {.position = {-1, 1, 0.5F}, .uv = {0, 0}, .color = UINT32_MAX},
        {.position = {3, 1, 0.5F}, .uv = {2, 0}, .color = UINT32_MAX},
        {.position = {-1, -3, 0.5F}, .uv = {0, 2}, .color = UINT32_MAX}};
    const struct instance plain = {.transform = glms_mat4_identity(), .color = UINT32_MAX};
    struct gpu_buffer *vertices = gpu_buffer_create(gpu, GPU_VERTICES, corners, sizeof corners);
    struct gpu_buffer *instances = gpu_buffer_create(gpu, GPU_VERTICES, &plain, sizeof plain);
    gpu_begin(gpu, frame->width, frame->height, false);
    gpu_use(gpu, &(struct uniforms){.view_projection = glms_mat4_identity()}, GPU_FLAT);
    gpu_draw(gpu, &(struct gpu_draw){
                      vertices, NULL, 3, instances, 0, 1, texture, {GPU_REPEAT, GPU_REPEAT}});
    EXPECT(gpu_read(gpu, frame));
    gpu_buffer_destroy(vertices);
    gpu_buffer_destroy(instances);
}

static void expect_strip(struct gpu *gpu, bool is_tall, UINT side_on_device) {
    image picture = strip(is_tall);
    image frame;
    EXPECT(image_create(FRAME_SIDE, FRAME_SIDE, &frame) == NULL);
    record.longest_texture_side = 0;
    struct gpu_texture *texture = gpu_texture_create(gpu, &picture);
    EXPECT(record.longest_texture_side == side_on_device);
    draw_texture(gpu, texture, &frame);
    for (int along = 2; along < FRAME_SIDE - 2; along++) { /* at its ends it wraps round */
        const uint8_t *pixel = frame.pixels + 4 * (is_tall ? along * FRAME_SIDE : along);
        EXPECT(abs(pixel[0] - (4 * along + 2)) <= 3);
    }
    gpu_texture_destroy(texture);
    image_free(&frame);
    image_free(&picture);
}

static void expect_averages(void) {
    image picture = strip(true);
    picture.height = 8;
    image halved = shrink_to_fit(&picture, 4);
    EXPECT(halved.width == 4 && halved.height == 4);
    for (size_t i = 0; i < 16; i++) {
        EXPECT(halved.pixels[4 * i + 1] == 100 && halved.pixels[4 * i + 3] == 255);
    }
    image_free(&halved);
    image_free(&picture);
}

void large_textures(void) {
    expect_averages();
    struct window *window = window_open("", FRAME_SIDE, FRAME_SIDE, false);
    struct gpu *gpu = gpu_create(window);
    expect_strip(gpu, false, LONG_SIDE);
    faults.most_texels = 4000 * SHORT_SIDE;
    expect_strip(gpu, false, LONG_SIDE / 4);
    gpu_destroy(gpu);

    faults.most_texels = 0;
    faults.has_level_10_only = true;
    gpu = gpu_create(window);
    expect_strip(gpu, false, 8192);
    expect_strip(gpu, true, 8192);
    gpu_destroy(gpu);
    window_close(window);
}
