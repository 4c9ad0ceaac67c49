/* gpu.h on Direct3D 11. */
#define COBJMACROS
#include "gpu.h"

#include "failure.h"
#include "shader.h"
#include "win32_window.h"

#include <d3d11.h>
#include <d3dcompiler.h>
#include <stdlib.h>
#include <string.h>

#define COLOR_FORMAT DXGI_FORMAT_R8G8B8A8_UNORM
enum { LAYERS = GPU_FLAT + 1 };

/* The context holds the vertex shader, the layout and the states that never change. */
struct gpu {
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    IDXGISwapChain *swap_chain;
    struct gpu_buffer *uniforms;
    ID3D11PixelShader *pixel_shaders[2]; /* [cut], since to write depth turns the early test off */
    ID3D11BlendState *blend;
    ID3D11DepthStencilState *depth_states[2][LAYERS]; /* [reversed Z][layer] */
    UINT width, height, samples;
    ID3D11Resource *color;
    ID3D11RenderTargetView *color_view;
    ID3D11DepthStencilView *depth_view;
};

struct gpu_buffer {
    ID3D11Buffer *buffer;
    bool dynamic;
};

struct gpu_texture {
    ID3D11ShaderResourceView *shader_view;
};

const char *const gpu_name = "Direct3D 11";

static void check(HRESULT result, const char *action) {
    if (FAILED(result)) {
        fail("the graphics device cannot %s (Direct3D error 0x%08lx)", action,
             (unsigned long)result);
    }
}

static void release(void *object) {
    if (object != NULL) {
        IUnknown_Release((IUnknown *)object);
    }
}

static void create_device(struct gpu *gpu, HWND window) {
    const DXGI_SWAP_CHAIN_DESC chain = {.BufferDesc.Format = COLOR_FORMAT,
                                        .SampleDesc.Count = 1,
                                        .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                        .BufferCount = 1,
                                        .OutputWindow = window,
                                        .Windowed = TRUE};
    const D3D_FEATURE_LEVEL levels[] = {D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_1};
    const D3D_DRIVER_TYPE drivers[] = {D3D_DRIVER_TYPE_HARDWARE, D3D_DRIVER_TYPE_WARP};
    HRESULT result = E_FAIL;
    for (size_t i = 0; i < COUNT_OF(drivers) && FAILED(result); i++) {
        result = D3D11CreateDeviceAndSwapChain(NULL, drivers[i], NULL, 0, levels, COUNT_OF(levels),
                                               D3D11_SDK_VERSION, &chain, &gpu->swap_chain,
                                               &gpu->device, NULL, &gpu->context);
    }
    if (FAILED(result)) {
        fail("no graphics device with Direct3D 11 (error 0x%08lx)", (unsigned long)result);
    }
}

/* Otherwise DXGI switches to full screen on Alt+Enter, in which a swap chain may not be released.
 */
static void stay_windowed(const struct gpu *gpu, HWND window) {
    IDXGIFactory *factory = NULL;
    if (SUCCEEDED(
            IDXGISwapChain_GetParent(gpu->swap_chain, &IID_IDXGIFactory, (void **)&factory))) {
        IDXGIFactory_MakeWindowAssociation(factory, window, DXGI_MWA_NO_ALT_ENTER);
    }
    release(factory);
}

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

static void bind_vertex_shader(const struct gpu *gpu) {
    ID3DBlob *code = compile("vertex_main", "vs_4_0", NULL);
    const void *bytes = ID3D10Blob_GetBufferPointer(code);
    const SIZE_T size = ID3D10Blob_GetBufferSize(code);
    ID3D11VertexShader *shader = NULL;
    ID3D11InputLayout *layout = NULL;
    check(ID3D11Device_CreateVertexShader(gpu->device, bytes, size, NULL, &shader),
          "load the vertex shader");
    check(ID3D11Device_CreateInputLayout(gpu->device, elements, COUNT_OF(elements), bytes, size,
                                         &layout),
          "read the vertex layout");
    ID3D11DeviceContext_VSSetShader(gpu->context, shader, NULL, 0);
    ID3D11DeviceContext_VSSetConstantBuffers(gpu->context, 0, 1, &gpu->uniforms->buffer);
    ID3D11DeviceContext_IASetInputLayout(gpu->context, layout);
    ID3D11DeviceContext_IASetPrimitiveTopology(gpu->context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    release(layout);
    release(shader);
    release(code);
}

static ID3D11PixelShader *create_pixel_shader(const struct gpu *gpu,
                                              const D3D_SHADER_MACRO *macros) {
    ID3DBlob *code = compile("pixel_main", "ps_4_0", macros);
    ID3D11PixelShader *shader = NULL;
    check(ID3D11Device_CreatePixelShader(gpu->device, ID3D10Blob_GetBufferPointer(code),
                                         ID3D10Blob_GetBufferSize(code), NULL, &shader),
          "load the pixel shader");
    release(code);
    return shader;
}

static void set_up_pixel_shaders(struct gpu *gpu) {
    static const D3D_SHADER_MACRO cut[] = {{"CUT", "1"}, {NULL, NULL}};
    gpu->pixel_shaders[0] = create_pixel_shader(gpu, NULL);
    gpu->pixel_shaders[1] = create_pixel_shader(gpu, cut);
    const D3D11_SAMPLER_DESC trilinear = {.Filter = D3D11_FILTER_MIN_MAG_MIP_LINEAR,
                                          .AddressU = D3D11_TEXTURE_ADDRESS_WRAP,
                                          .AddressV = D3D11_TEXTURE_ADDRESS_WRAP,
                                          .AddressW = D3D11_TEXTURE_ADDRESS_WRAP,
                                          .ComparisonFunc = D3D11_COMPARISON_NEVER,
                                          .MaxLOD = D3D11_FLOAT32_MAX};
    ID3D11SamplerState *sampler = NULL;
    check(ID3D11Device_CreateSamplerState(gpu->device, &trilinear, &sampler), "make a sampler");
    ID3D11DeviceContext_PSSetConstantBuffers(gpu->context, 0, 1, &gpu->uniforms->buffer);
    ID3D11DeviceContext_PSSetSamplers(gpu->context, 0, 1, &sampler);
    release(sampler);
}

static void create_states(struct gpu *gpu) {
    const D3D11_RASTERIZER_DESC both_sides = {.FillMode = D3D11_FILL_SOLID,
                                              .CullMode = D3D11_CULL_NONE,
                                              .DepthClipEnable = TRUE,
                                              .MultisampleEnable = TRUE};
    ID3D11RasterizerState *rasterizer = NULL;
    check(ID3D11Device_CreateRasterizerState(gpu->device, &both_sides, &rasterizer), "rasterize");
    ID3D11DeviceContext_RSSetState(gpu->context, rasterizer);
    release(rasterizer);

    const D3D11_BLEND_DESC over = {
        .RenderTarget[0] = {TRUE, D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA,
                            D3D11_BLEND_OP_ADD, D3D11_BLEND_ONE, D3D11_BLEND_INV_SRC_ALPHA,
                            D3D11_BLEND_OP_ADD, D3D11_COLOR_WRITE_ENABLE_ALL}};
    check(ID3D11Device_CreateBlendState(gpu->device, &over, &gpu->blend), "blend");

    for (int reversed = 0; reversed < 2; reversed++) {
        for (int layer = 0; layer < LAYERS; layer++) {
            const D3D11_DEPTH_STENCIL_DESC depth = {
                .DepthEnable = layer != GPU_FLAT,
                .DepthWriteMask =
                    layer == GPU_SOLID ? D3D11_DEPTH_WRITE_MASK_ALL : D3D11_DEPTH_WRITE_MASK_ZERO,
                .DepthFunc = reversed ? D3D11_COMPARISON_GREATER : D3D11_COMPARISON_LESS};
            check(ID3D11Device_CreateDepthStencilState(gpu->device, &depth,
                                                       &gpu->depth_states[reversed][layer]),
                  "test depth");
        }
    }
}

static struct gpu_buffer *create_buffer(const struct gpu *gpu, UINT binding, bool dynamic,
                                        const void *data, size_t size) {
    const D3D11_BUFFER_DESC desc = {.ByteWidth = (UINT)size,
                                    .Usage = dynamic ? D3D11_USAGE_DYNAMIC : D3D11_USAGE_DEFAULT,
                                    .BindFlags = binding,
                                    .CPUAccessFlags = dynamic ? D3D11_CPU_ACCESS_WRITE : 0};
    const D3D11_SUBRESOURCE_DATA content = {.pSysMem = data};
    struct gpu_buffer *buffer = allocate(1, sizeof *buffer);
    buffer->dynamic = dynamic;
    check(size > UINT_MAX
              ? E_OUTOFMEMORY
              : ID3D11Device_CreateBuffer(gpu->device, &desc, data != NULL ? &content : NULL,
                                          &buffer->buffer),
          "make a buffer");
    return buffer;
}

struct gpu *gpu_create(struct window *window) {
    struct gpu *gpu = allocate(1, sizeof *gpu);
    create_device(gpu, window_handle(window));
    stay_windowed(gpu, window_handle(window));
    gpu->uniforms =
        create_buffer(gpu, D3D11_BIND_CONSTANT_BUFFER, true, NULL, sizeof(struct uniforms));
    bind_vertex_shader(gpu);
    set_up_pixel_shaders(gpu);
    create_states(gpu);
    return gpu;
}

static void release_target(const struct gpu *gpu) {
    release(gpu->color);
    release(gpu->color_view);
    release(gpu->depth_view);
}

void gpu_destroy(struct gpu *gpu) {
    ID3D11DeviceContext_ClearState(gpu->context);
    release_target(gpu);
    for (int layer = 0; layer < LAYERS; layer++) {
        release(gpu->depth_states[0][layer]);
        release(gpu->depth_states[1][layer]);
    }
    release(gpu->pixel_shaders[0]);
    release(gpu->pixel_shaders[1]);
    release(gpu->blend);
    gpu_buffer_destroy(gpu->uniforms);
    release(gpu->swap_chain);
    release(gpu->context);
    release(gpu->device);
    free(gpu);
}

struct gpu_buffer *gpu_buffer_create(struct gpu *gpu, enum gpu_buffer_kind kind, const void *data,
                                     size_t size) {
    const UINT binding = kind == GPU_INDICES ? D3D11_BIND_INDEX_BUFFER : D3D11_BIND_VERTEX_BUFFER;
    return create_buffer(gpu, binding, kind == GPU_STREAM, data, size);
}

void gpu_buffer_write(struct gpu *gpu, struct gpu_buffer *buffer, size_t offset, const void *data,
                      size_t size) {
    ID3D11Resource *resource = (ID3D11Resource *)buffer->buffer;
    if (buffer->dynamic) {
        D3D11_MAPPED_SUBRESOURCE mapped;
        check(
            ID3D11DeviceContext_Map(gpu->context, resource, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped),
            "write a buffer");
        memcpy(mapped.pData, data, size);
        ID3D11DeviceContext_Unmap(gpu->context, resource, 0);
    } else {
        const D3D11_BOX range = {(UINT)offset, 0, 0, (UINT)(offset + size), 1, 1};
        ID3D11DeviceContext_UpdateSubresource(gpu->context, resource, 0, &range, data, 0, 0);
    }
}

void gpu_buffer_destroy(struct gpu_buffer *buffer) {
    if (buffer != NULL) {
        release(buffer->buffer);
        free(buffer);
    }
}

/* One level of the frame's size and format, for the caller to adjust. */
static D3D11_TEXTURE2D_DESC frame_desc(const struct gpu *gpu) {
    return (D3D11_TEXTURE2D_DESC){.Width = gpu->width,
                                  .Height = gpu->height,
                                  .MipLevels = 1,
                                  .ArraySize = 1,
                                  .Format = COLOR_FORMAT,
                                  .SampleDesc.Count = 1};
}

static ID3D11Resource *create_texture(const struct gpu *gpu, const D3D11_TEXTURE2D_DESC *desc) {
    ID3D11Texture2D *texture = NULL;
    check(ID3D11Device_CreateTexture2D(gpu->device, desc, NULL, &texture),
          "make a picture of this size");
    return (ID3D11Resource *)texture;
}

struct gpu_texture *gpu_texture_create(struct gpu *gpu, const image *picture) {
    D3D11_TEXTURE2D_DESC desc = frame_desc(gpu);
    desc.Width = picture->width;
    desc.Height = picture->height;
    desc.MipLevels = 0; /* all of them */
    desc.BindFlags = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET;
    desc.MiscFlags = D3D11_RESOURCE_MISC_GENERATE_MIPS;
    ID3D11Resource *resource = create_texture(gpu, &desc);
    ID3D11DeviceContext_UpdateSubresource(gpu->context, resource, 0, NULL, picture->pixels,
                                          picture->width * 4, 0);
    struct gpu_texture *texture = allocate(1, sizeof *texture);
    check(ID3D11Device_CreateShaderResourceView(gpu->device, resource, NULL, &texture->shader_view),
          "sample a texture");
    ID3D11DeviceContext_GenerateMips(gpu->context, texture->shader_view);
    release(resource);
    return texture;
}

void gpu_texture_destroy(struct gpu_texture *texture) {
    if (texture != NULL) {
        release(texture->shader_view);
        free(texture);
    }
}

static void create_target(struct gpu *gpu) {
    D3D11_TEXTURE2D_DESC desc = frame_desc(gpu);
    desc.SampleDesc.Count = gpu->samples;
    desc.BindFlags = D3D11_BIND_RENDER_TARGET;
    gpu->color = create_texture(gpu, &desc);
    check(ID3D11Device_CreateRenderTargetView(gpu->device, gpu->color, NULL, &gpu->color_view),
          "draw a frame");
    desc.Format = DXGI_FORMAT_D32_FLOAT;
    desc.BindFlags = D3D11_BIND_DEPTH_STENCIL;
    ID3D11Resource *depth = create_texture(gpu, &desc);
    check(ID3D11Device_CreateDepthStencilView(gpu->device, depth, NULL, &gpu->depth_view),
          "keep depth");
    release(depth);
    check(IDXGISwapChain_ResizeBuffers(gpu->swap_chain, 0, gpu->width, gpu->height,
                                       DXGI_FORMAT_UNKNOWN, 0),
          "resize the window");
}

void gpu_begin(struct gpu *gpu, uint32_t width, uint32_t height, bool antialiased) {
    const UINT samples = antialiased ? 4 : 1; /* every device from level 10.1 has 4 */
    if (gpu->width != width || gpu->height != height || gpu->samples != samples) {
        gpu->width = width;
        gpu->height = height;
        gpu->samples = samples;
        release_target(gpu);
        create_target(gpu);
    }
    const D3D11_VIEWPORT viewport = {0, 0, (float)width, (float)height, 0, 1};
    const float transparent[4] = {0};
    ID3D11DeviceContext_OMSetRenderTargets(gpu->context, 1, &gpu->color_view, gpu->depth_view);
    ID3D11DeviceContext_RSSetViewports(gpu->context, 1, &viewport);
    ID3D11DeviceContext_ClearRenderTargetView(gpu->context, gpu->color_view, transparent);
}

void gpu_clear_depth(struct gpu *gpu, float far_depth) {
    ID3D11DeviceContext_ClearDepthStencilView(gpu->context, gpu->depth_view, D3D11_CLEAR_DEPTH,
                                              far_depth, 0);
}

void gpu_use(struct gpu *gpu, const struct uniforms *uniforms, enum gpu_layer layer) {
    gpu_buffer_write(gpu, gpu->uniforms, 0, uniforms, sizeof *uniforms);
    ID3D11DeviceContext_PSSetShader(gpu->context, gpu->pixel_shaders[uniforms->cut > 0], NULL, 0);
    ID3D11DeviceContext_OMSetBlendState(gpu->context, layer == GPU_SOLID ? NULL : gpu->blend, NULL,
                                        UINT_MAX);
    ID3D11DeviceContext_OMSetDepthStencilState(
        gpu->context, gpu->depth_states[uniforms->near_depth > 0][layer], 0);
}

void gpu_draw(struct gpu *gpu, const struct gpu_draw *draw) {
    ID3D11DeviceContext *context = gpu->context;
    ID3D11Buffer *const buffers[] = {draw->vertices->buffer, draw->instances->buffer};
    const UINT strides[] = {sizeof(struct vertex), sizeof(struct instance)};
    const UINT offsets[] = {0, 0};
    ID3D11DeviceContext_IASetVertexBuffers(context, 0, 2, buffers, strides, offsets);
    ID3D11DeviceContext_PSSetShaderResources(context, 0, 1, &draw->texture->shader_view);
    if (draw->indices == NULL) {
        ID3D11DeviceContext_DrawInstanced(context, draw->count, draw->instance_count, 0,
                                          draw->first_instance);
    } else {
        ID3D11DeviceContext_IASetIndexBuffer(context, draw->indices->buffer, DXGI_FORMAT_R32_UINT,
                                             0);
        ID3D11DeviceContext_DrawIndexedInstanced(context, draw->count, draw->instance_count, 0, 0,
                                                 draw->first_instance);
    }
}

/* The back buffer, now holding the frame. The caller releases it. */
static ID3D11Resource *resolve(const struct gpu *gpu) {
    ID3D11Resource *back = NULL;
    check(IDXGISwapChain_GetBuffer(gpu->swap_chain, 0, &IID_ID3D11Texture2D, (void **)&back),
          "reach the window");
    if (gpu->samples > 1) {
        ID3D11DeviceContext_ResolveSubresource(gpu->context, back, 0, gpu->color, 0, COLOR_FORMAT);
    } else {
        ID3D11DeviceContext_CopyResource(gpu->context, back, gpu->color);
    }
    return back;
}

void gpu_present(struct gpu *gpu) {
    release(resolve(gpu));
    check(IDXGISwapChain_Present(gpu->swap_chain, 1, 0), "show the frame");
}

void gpu_read(struct gpu *gpu, image *picture) {
    D3D11_TEXTURE2D_DESC desc = frame_desc(gpu);
    desc.Usage = D3D11_USAGE_STAGING;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ID3D11Resource *staging = create_texture(gpu, &desc);
    ID3D11Resource *back = resolve(gpu);
    ID3D11DeviceContext_CopyResource(gpu->context, staging, back);
    release(back);

    D3D11_MAPPED_SUBRESOURCE mapped;
    check(ID3D11DeviceContext_Map(gpu->context, staging, 0, D3D11_MAP_READ, 0, &mapped),
          "read the frame");
    const size_t row_size = (size_t)gpu->width * 4;
    for (size_t row = 0; row < gpu->height; row++) {
        memcpy(picture->pixels + row * row_size,
               (const uint8_t *)mapped.pData + row * mapped.RowPitch, row_size);
    }
    ID3D11DeviceContext_Unmap(gpu->context, staging, 0);
    release(staging);
}
