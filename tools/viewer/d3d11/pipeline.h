/* The shaders and the states of one device. */
#ifndef FASTPICK_VIEWER_D3D11_PIPELINE_H
#define FASTPICK_VIEWER_D3D11_PIPELINE_H

#include "device.h"
#include "gpu.h"

enum { LAYERS = GPU_FLAT + 1, WRAPS = GPU_MIRROR + 1 };

enum { TRILINEAR_SLOT, TOP_MIPMAP_SLOT, SAMPLER_SLOTS };

/* The context holds the vertex shader, the layout and the states that never change. */
struct pipeline {
    ID3D11Buffer *uniforms;
    ID3D11PixelShader *pixel_shaders[2]; /* [discards], which turns the early depth test off */
    ID3D11SamplerState *samplers[WRAPS][WRAPS][SAMPLER_SLOTS]; /* [along u][along v] */
    ID3D11BlendState *blend;
    ID3D11DepthStencilState *depth_states[2][LAYERS]; /* [reversed Z][layer] */
};

void pipeline_create(struct pipeline *pipeline, struct device *device);
void pipeline_release(const struct pipeline *pipeline);

/* As gpu_use. */
void pipeline_use(const struct pipeline *pipeline, struct device *device,
                  const struct uniforms *uniforms, enum gpu_layer layer);

#endif
