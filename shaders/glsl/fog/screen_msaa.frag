#version 450
// Each triangle writes one sample. That costs what sample-rate shading would, and needs no optional feature.
#include "screen.glsl"

layout(set = 0, binding = 2) uniform sampler2DMS depth;

void main() {
    // Vulkan's standard places of four samples, in eighths of a pixel: (3, 1), (7, 3), (1, 5) and (5, 7).
    vec2 place = vec2((0x5173 >> (4 * sample_index)) & 7, 2 * sample_index + 1) / 8.0;
    gl_SampleMask[0] = 1 << sample_index;
    lay_fog(floor(gl_FragCoord.xy) + place, texelFetch(depth, ivec2(gl_FragCoord.xy), sample_index).r);
}
