/* gpu.h on Direct3D 11. Once the device is lost the rest of the frame is skipped, and the next
 * frame starts by replacing it. */
#include "gpu.h"

#include "failure.h"
#include "pipeline.h"
#include "resources.h"
#include "swap_chain.h"
#include "target.h"
#include "win32_window.h"

#include <stdlib.h>

/* A driver may need a moment to come back, so each further loss waits that much longer. */
enum { MOST_LOSSES_IN_A_ROW = 5, PAUSE_MILLISECONDS = 100 };

struct gpu {
    HWND window;
    struct device device;
    struct swap_chain chain;
    struct pipeline pipeline;
    struct target target;
    struct resources resources;
    unsigned losses; /* since a frame was last finished */
};

const char *const gpu_name = "Direct3D 11";

static void create_device_objects(struct gpu *gpu) {
    device_create(&gpu->device);
    swap_chain_create(&gpu->chain, &gpu->device, gpu->window);
    pipeline_create(&gpu->pipeline, &gpu->device);
    resources_upload(&gpu->resources, &gpu->device);
}

static void release_device_objects(struct gpu *gpu) {
    resources_release(&gpu->resources);
    target_release(&gpu->target);
    pipeline_release(&gpu->pipeline);
    release(gpu->chain.handle);
    device_release(&gpu->device);
}

static void replace_device(struct gpu *gpu) {
    const unsigned long reason = (unsigned long)gpu->device.loss;
    if (++gpu->losses == MOST_LOSSES_IN_A_ROW) {
        fail("the graphics device was lost %u times in a row (Direct3D error 0x%08lx)", gpu->losses,
             reason);
    }
    if (gpu->losses == 1) {
        warn("the graphics device was lost (Direct3D error 0x%08lx), so a new one takes over",
             reason);
    }
    release_device_objects(gpu);
    Sleep((gpu->losses - 1) * PAUSE_MILLISECONDS);
    create_device_objects(gpu);
}

struct gpu *gpu_create(struct window *window) {
    struct gpu *gpu = allocate(1, sizeof *gpu);
    gpu->window = window_handle(window);
    create_device_objects(gpu);
    return gpu;
}

void gpu_destroy(struct gpu *gpu) {
    release_device_objects(gpu);
    free(gpu);
}

struct gpu_buffer *gpu_buffer_create(struct gpu *gpu, enum gpu_buffer_kind kind, const void *data,
                                     size_t size) {
    return resources_add_buffer(&gpu->resources, &gpu->device, kind, data, size);
}

void gpu_buffer_write(struct gpu *gpu, struct gpu_buffer *buffer, size_t offset, const void *data,
                      size_t size) {
    buffer_write(buffer, &gpu->device, offset, data, size);
}

struct gpu_texture *gpu_texture_create(struct gpu *gpu, const image *picture) {
    return resources_add_texture(&gpu->resources, &gpu->device, picture);
}

void gpu_begin(struct gpu *gpu, uint32_t width, uint32_t height, bool antialiased) {
    if (device_is_lost(&gpu->device)) {
        replace_device(gpu);
    }
    const UINT samples = antialiased ? 4 : 1; /* every device from level 10.1 has 4 */
    target_resize(&gpu->target, &gpu->device, width, height, samples);
    if (device_is_lost(&gpu->device)) {
        return;
    }
    ID3D11DeviceContext *context = gpu->device.context;
    const D3D11_VIEWPORT viewport = {0, 0, (float)width, (float)height, 0, 1};
    const float transparent[4] = {0};
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &gpu->target.color_view,
                                           gpu->target.depth_view);
    ID3D11DeviceContext_RSSetViewports(context, 1, &viewport);
    ID3D11DeviceContext_ClearRenderTargetView(context, gpu->target.color_view, transparent);
}

void gpu_clear_depth(struct gpu *gpu, float far_depth) {
    if (!device_is_lost(&gpu->device)) {
        ID3D11DeviceContext_ClearDepthStencilView(gpu->device.context, gpu->target.depth_view,
                                                  D3D11_CLEAR_DEPTH, far_depth, 0);
    }
}

void gpu_use(struct gpu *gpu, const struct uniforms *uniforms, enum gpu_layer layer) {
    if (!device_is_lost(&gpu->device)) {
        pipeline_use(&gpu->pipeline, &gpu->device, uniforms, layer);
    }
}

void gpu_draw(struct gpu *gpu, const struct gpu_draw *draw) {
    if (device_is_lost(&gpu->device)) {
        return;
    }
    ID3D11DeviceContext *context = gpu->device.context;
    ID3D11Buffer *const buffers[] = {draw->vertices->handle, draw->instances->handle};
    const UINT strides[] = {sizeof(struct vertex), sizeof(struct instance)};
    const UINT offsets[] = {0, 0};
    ID3D11DeviceContext_IASetVertexBuffers(context, 0, 2, buffers, strides, offsets);
    ID3D11DeviceContext_PSSetShaderResources(context, 0, 1, &draw->texture->view);
    ID3D11DeviceContext_PSSetSamplers(context, 0, SAMPLER_SLOTS,
                                      gpu->pipeline.samplers[draw->wrap[0]][draw->wrap[1]]);
    if (draw->indices == NULL) {
        ID3D11DeviceContext_DrawInstanced(context, draw->count, draw->instance_count, 0,
                                          draw->first_instance);
    } else {
        ID3D11DeviceContext_IASetIndexBuffer(context, draw->indices->handle, DXGI_FORMAT_R32_UINT,
                                             0);
        ID3D11DeviceContext_DrawIndexedInstanced(context, draw->count, draw->instance_count, 0, 0,
                                                 draw->first_instance);
    }
}

static bool end_frame(struct gpu *gpu) {
    if (device_is_lost(&gpu->device)) {
        return false;
    }
    gpu->losses = 0;
    return true;
}

bool gpu_present(struct gpu *gpu) {
    ID3D11Resource *back =
        swap_chain_back_buffer(&gpu->chain, &gpu->device, gpu->target.width, gpu->target.height);
    if (back != NULL) {
        target_resolve(&gpu->target, &gpu->device, back);
        release(back);
        swap_chain_present(&gpu->chain, &gpu->device);
    }
    return end_frame(gpu) && !gpu->chain.was_occluded;
}

bool gpu_read(struct gpu *gpu, image *picture) {
    target_read(&gpu->target, &gpu->device, picture);
    return end_frame(gpu);
}

bool gpu_is_occluded(struct gpu *gpu) {
    return swap_chain_is_occluded(&gpu->chain, &gpu->device);
}
