#include "pipeline.h"

#include "failure.h"
#include "shader.h"

#include <d3dcompiler.h>

static ID3DBlob *compile(const char *entry, const char *profile, const D3D_SHADER_MACRO *macros) {
    ID3DBlob *code = NULL;
    ID3DBlob *messages = NULL;
    if (FAILED(D3DCompile(shader_source, sizeof shader_source - 1, "shader", macros, NULL, entry,
                          profile, 0, 0, &code, &messages))) {
        fail("cannot compile the shader: %s",
             messages != NULL ? (const char *)ID3D10Blob_GetBufferPointer(messages) : entry);
    }
    release(messages);
    return code;
}

#define PER_VERTEX(field) 0, offsetof(struct vertex, field), D3D11_INPUT_PER_VERTEX_DATA, 0
#define PER_INSTANCE(field) 1, offsetof(struct instance, field), D3D11_INPUT_PER_INSTANCE_DATA, 1

static const D3D11_INPUT_ELEMENT_DESC elements[] = {
    {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, PER_VERTEX(position)},
    {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, PER_VERTEX(normal)},
    {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, PER_VERTEX(uv)},
    {"COLOR", 0, COLOR_FORMAT, PER_VERTEX(color)},
    {"LIFT", 0, DXGI_FORMAT_R32_FLOAT, PER_VERTEX(lift)},
    {"AXIS", 0, DXGI_FORMAT_R32G32B32_FLOAT, PER_INSTANCE(transform.col[0])},
    {"AXIS", 1, DXGI_FORMAT_R32G32B32_FLOAT, PER_INSTANCE(transform.col[1])},
    {"AXIS", 2, DXGI_FORMAT_R32G32B32_FLOAT, PER_INSTANCE(transform.col[2])},
    {"ORIGIN", 0, DXGI_FORMAT_R32G32B32_FLOAT, PER_INSTANCE(transform.col[3])},
    {"TINT", 0, COLOR_FORMAT, PER_INSTANCE(color)},
    {"HIGHLIGHT", 0, COLOR_FORMAT, PER_INSTANCE(highlight)},
    {"ID", 0, COLOR_FORMAT, PER_INSTANCE(id)},
};

static void bind_vertex_shader(const struct pipeline *pipeline, struct device *device) {
    ID3DBlob *code = compile("vertex_main", "vs_4_0", NULL);
    const void *bytes = ID3D10Blob_GetBufferPointer(code);
    const SIZE_T size = ID3D10Blob_GetBufferSize(code);
    ID3D11VertexShader *shader = NULL;
    ID3D11InputLayout *layout = NULL;
    device_check(device,
                 ID3D11Device_CreateVertexShader(device->handle, bytes, size, NULL, &shader),
                 "load the vertex shader");
    device_check(device,
                 ID3D11Device_CreateInputLayout(device->handle, elements, COUNT_OF(elements), bytes,
                                                size, &layout),
                 "read the vertex layout");
    ID3D11DeviceContext_VSSetShader(device->context, shader, NULL, 0);
    ID3D11DeviceContext_VSSetConstantBuffers(device->context, 0, 1, &pipeline->uniforms);
    ID3D11DeviceContext_IASetInputLayout(device->context, layout);
    ID3D11DeviceContext_IASetPrimitiveTopology(device->context,
                                               D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    release(layout);
    release(shader);
    release(code);
}

static ID3D11PixelShader *create_pixel_shader(struct device *device,
                                              const D3D_SHADER_MACRO *macros) {
    ID3DBlob *code = compile("pixel_main", "ps_4_0", macros);
    ID3D11PixelShader *shader = NULL;
    device_check(device,
                 ID3D11Device_CreatePixelShader(device->handle, ID3D10Blob_GetBufferPointer(code),
                                                ID3D10Blob_GetBufferSize(code), NULL, &shader),
                 "load the pixel shader");
    release(code);
    return shader;
}

static void set_up_pixel_shaders(struct pipeline *pipeline, struct device *device) {
    static const D3D_SHADER_MACRO discards[] = {{"DISCARDS", "1"}, {NULL, NULL}};
    pipeline->pixel_shaders[0] = create_pixel_shader(device, NULL);
    pipeline->pixel_shaders[1] = create_pixel_shader(device, discards);
    ID3D11DeviceContext_PSSetConstantBuffers(device->context, 0, 1, &pipeline->uniforms);
}

static ID3D11SamplerState *create_sampler(struct device *device, int u_wrap, int v_wrap,
                                          float last_mipmap) {
    static const D3D11_TEXTURE_ADDRESS_MODE modes[WRAPS] = {
        [GPU_REPEAT] = D3D11_TEXTURE_ADDRESS_WRAP,
        [GPU_CLAMP] = D3D11_TEXTURE_ADDRESS_CLAMP,
        [GPU_MIRROR] = D3D11_TEXTURE_ADDRESS_MIRROR};
    const D3D11_SAMPLER_DESC desc = {.Filter = D3D11_FILTER_MIN_MAG_MIP_LINEAR,
                                     .AddressU = modes[u_wrap],
                                     .AddressV = modes[v_wrap],
                                     .AddressW = D3D11_TEXTURE_ADDRESS_WRAP,
                                     .ComparisonFunc = D3D11_COMPARISON_NEVER,
                                     .MaxLOD = last_mipmap};
    ID3D11SamplerState *sampler = NULL;
    device_check(device, ID3D11Device_CreateSamplerState(device->handle, &desc, &sampler),
                 "make a sampler");
    return sampler;
}

static void create_samplers(struct pipeline *pipeline, struct device *device) {
    for (int u = 0; u < WRAPS; u++) {
        for (int v = 0; v < WRAPS; v++) {
            pipeline->samplers[u][v][TRILINEAR_SLOT] =
                create_sampler(device, u, v, D3D11_FLOAT32_MAX);
            pipeline->samplers[u][v][TOP_MIPMAP_SLOT] = create_sampler(device, u, v, 0);
        }
    }
}

static void create_states(struct pipeline *pipeline, struct device *device) {
    const D3D11_RASTERIZER_DESC both_sides = {.FillMode = D3D11_FILL_SOLID,
                                              .CullMode = D3D11_CULL_NONE,
                                              .DepthClipEnable = TRUE,
                                              .MultisampleEnable = TRUE};
    ID3D11RasterizerState *rasterizer = NULL;
    device_check(device,
                 ID3D11Device_CreateRasterizerState(device->handle, &both_sides, &rasterizer),
                 "rasterize");
    ID3D11DeviceContext_RSSetState(device->context, rasterizer);
    release(rasterizer);

    const D3D11_BLEND_DESC over = {
        .RenderTarget[0] = {TRUE, D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA,
                            D3D11_BLEND_OP_ADD, D3D11_BLEND_ONE, D3D11_BLEND_INV_SRC_ALPHA,
                            D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL}};
    device_check(device, ID3D11Device_CreateBlendState(device->handle, &over, &pipeline->blend),
                 "blend");

    for (int reversed = 0; reversed < 2; reversed++) {
        for (int layer = 0; layer < LAYERS; layer++) {
            const D3D11_DEPTH_STENCIL_DESC depth = {
                .DepthEnable = layer != GPU_FLAT,
                .DepthWriteMask =
                    layer == GPU_SOLID ? D3D11_DEPTH_WRITE_MASK_ALL : D3D11_DEPTH_WRITE_MASK_ZERO,
                .DepthFunc = reversed ? D3D11_COMPARISON_GREATER : D3D11_COMPARISON_LESS};
            device_check(device,
                         ID3D11Device_CreateDepthStencilState(
                             device->handle, &depth, &pipeline->depth_states[reversed][layer]),
                         "test depth");
        }
    }
}

void pipeline_create(struct pipeline *pipeline, struct device *device) {
    *pipeline = (struct pipeline){0};
    const D3D11_BUFFER_DESC uniforms = {.ByteWidth = sizeof(struct uniforms),
                                        .Usage = D3D11_USAGE_DYNAMIC,
                                        .BindFlags = D3D11_BIND_CONSTANT_BUFFER,
                                        .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE};
    device_check(device,
                 ID3D11Device_CreateBuffer(device->handle, &uniforms, NULL, &pipeline->uniforms),
                 "make a buffer");
    bind_vertex_shader(pipeline, device);
    set_up_pixel_shaders(pipeline, device);
    create_samplers(pipeline, device);
    create_states(pipeline, device);
}

void pipeline_release(const struct pipeline *pipeline) {
    for (int layer = 0; layer < LAYERS; layer++) {
        release(pipeline->depth_states[0][layer]);
        release(pipeline->depth_states[1][layer]);
    }
    for (int u = 0; u < WRAPS; u++) {
        for (int v = 0; v < WRAPS; v++) {
            release(pipeline->samplers[u][v][TRILINEAR_SLOT]);
            release(pipeline->samplers[u][v][TOP_MIPMAP_SLOT]);
        }
    }
    release(pipeline->pixel_shaders[0]);
    release(pipeline->pixel_shaders[1]);
    release(pipeline->blend);
    release(pipeline->uniforms);
}

void pipeline_use(const struct pipeline *pipeline, struct device *device,
                  const struct uniforms *uniforms, enum gpu_layer layer) {
    ID3D11DeviceContext *context = device->context;
    device_replace_contents(device, pipeline->uniforms, uniforms, sizeof *uniforms);
    const bool discards = uniforms->cut > 0 || uniforms->alpha_cutoff > 0;
    ID3D11DeviceContext_PSSetShader(context, pipeline->pixel_shaders[discards], NULL, 0);
    ID3D11DeviceContext_OMSetBlendState(context, layer == GPU_SOLID ? NULL : pipeline->blend, NULL,
                                        UINT_MAX);
    ID3D11DeviceContext_OMSetDepthStencilState(
        context, pipeline->depth_states[uniforms->near_depth > 0][layer], 0);
}
