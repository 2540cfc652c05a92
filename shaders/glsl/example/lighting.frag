#version 450
// Lights the G-buffer in every view at once.
#extension GL_EXT_samplerless_texture_functions : require

#include <embrasure/v1/views.glsl>

#define LIGHTING_ONLY
#include "solid.glsl"

layout(set = 0, binding = 0) readonly buffer Views { EmbViewRecord views[]; };
layout(set = 0, binding = 1) uniform texture2D images[3]; // colours, normals, depths
layout(set = 0, binding = 2) uniform utexture2D stencil;
layout(push_constant) uniform Screen { vec4 background; };

layout(location = 0) out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    EmbViewRecord view = views[texelFetch(stencil, pixel, 0).r];
    float depth = texelFetch(images[2], pixel, 0).r;
    if (emb_view_is_empty(view, depth)) {
        result = background;
        return;
    }
    vec3 position = emb_view_position(view, gl_FragCoord.xy, depth);
    result = vec4(lit(texelFetch(images[0], pixel, 0).rgb, position, texelFetch(images[1], pixel, 0).xyz, view.space), 1.0);
}
