/* The viewer's one shader, in GLSL. d3d11/shader.h says the same in HLSL. */
#ifndef FASTPICK_VIEWER_OPENGL_SHADER_H
#define FASTPICK_VIEWER_OPENGL_SHADER_H

static const char shader_header[] = "#version 330 core\n"
                                    "layout(std140) uniform uniforms {\n"
                                    "    mat4 view_projection;\n"
                                    "    vec3 eye; float perspective;\n"
                                    "    vec3 light; float near_depth;\n"
                                    "    vec2 half_screen; float scale, unused;\n"
                                    "    float cut, lit, stroke, ids;\n"
                                    "    vec3 up; float alpha_cutoff;\n"
                                    "    vec4 section;\n"
                                    "};\n";

static const char vertex_shader[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in vec4 color;\n"
    "layout(location = 4) in float lift;\n"
    "layout(location = 5) in mat4 transform;\n"
    "layout(location = 9) in vec4 tint;\n"
    "layout(location = 10) in vec4 highlight;\n"
    "layout(location = 11) in vec4 id;\n"
    "out vec3 v_normal, v_to_eye;\n"
    "out vec2 v_uv;\n"
    "out vec4 v_color;\n"
    "out float v_kept;\n"
    "flat out vec4 v_highlight, v_id;\n"
    "void main() {\n"
    "    vec3 world = (transform * vec4(position, 1.0)).xyz;\n"
    "    v_to_eye = eye - world * perspective;\n"
    /* Strokes move slightly towards the eye, to avoid z-fighting with a face. */
    "    vec4 clip = view_projection * vec4(world + v_to_eye * (0.002 * stroke), 1.0);\n"
    "    if (stroke > 0.5) {\n"
    "        vec4 d = view_projection * (transform * vec4(normal, 0.0));\n"
    "        vec2 along = (d.xy * clip.w - clip.xy * d.w) * half_screen;\n"
    "        along = normalize(along + vec2(1e-18, 0.0));\n"
    "        vec2 spread = vec2(-along.y, along.x) * uv.x + along * uv.y;\n"
    "        clip.xy += spread * scale / half_screen * clip.w;\n"
    "        clip.z = mix(clip.z, near_depth * clip.w, lift);\n"
    "    }\n"
    "    if (tint.abgr.a < 0.5) { clip = vec4(2.0, 2.0, 2.0, 1.0); }\n"
    "    v_kept = cut * (dot(section.xyz, world) + section.w);\n"
    "    gl_Position = vec4(clip.xy, 2.0 * clip.z - clip.w, clip.w);\n"
    /* The cofactor matrix transforms normals under any scale, but negates them if it mirrors. */
    "    vec3 x = transform[0].xyz, y = transform[1].xyz, z = transform[2].xyz;\n"
    "    v_normal = mat3(cross(y, z), cross(z, x), cross(x, y)) * normal;\n"
    "    if (dot(x, cross(y, z)) < 0.0) { v_normal = -v_normal; }\n"
    "    v_uv = uv;\n"
    "    v_color = (color * tint).abgr;\n"
    "    v_highlight = highlight.abgr;\n"
    "    v_id = id;\n"
    "}\n";

static const char fragment_shader[] =
    "uniform sampler2D picture;\n"
    "in vec3 v_normal, v_to_eye;\n"
    "in vec2 v_uv;\n"
    "in vec4 v_color;\n"
    "in float v_kept;\n"
    "flat in vec4 v_highlight, v_id;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    result = texture(picture, v_uv) * v_color;\n"
    "    float rim = 0.0;\n"
    "    if (lit > 0.5) {\n"
    "        vec3 to_eye = normalize(v_to_eye);\n"
    "        vec3 n = normalize(v_normal + to_eye * 1e-18);\n"
    /* Back faces are lit too. Reflecting the normal, unlike negating it, is continuous. */
    "        n = n - to_eye * (2.0 * min(dot(n, to_eye), 0.0));\n"
    "        float facing = dot(n, to_eye);\n"
    "        float gloss = pow(max(dot(n, normalize(light + to_eye)), 1e-4), 48.0);\n"
    "        float shade = 0.40 + 0.10 * dot(n, up) + 0.20 * facing +\n"
    "                      0.45 * max(dot(n, light), 0.0);\n"
    "        result.rgb = result.rgb * shade + 0.12 * gloss;\n"
    "        rim = (1.0 - facing) * (1.0 - facing);\n"
    "    }\n"
    "    float glow = 0.35 + dot(result.rgb, vec3(0.27, 0.53, 0.1)) + 0.3 * rim;\n"
    "    result.rgb = mix(result.rgb, v_highlight.rgb * glow, v_highlight.a);\n"
    "    if (ids > 0.5) { result = v_id; }\n"
    "    if (v_kept < 0.0) { discard; }\n"
    /* A mask is read without mipmaps, as alpha_mask.c reads it for picks. */
    "    if (alpha_cutoff > 0.0 && textureLod(picture, v_uv, 0.0).a < alpha_cutoff) { discard; }\n"
    "}\n";

#endif
