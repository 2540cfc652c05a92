#version 450
#include "screen.glsl"

layout(set = 0, binding = 2) uniform sampler2D depth;

void main() {
    lay_fog(gl_FragCoord.xy, texelFetch(depth, ivec2(gl_FragCoord.xy), 0).r);
}
