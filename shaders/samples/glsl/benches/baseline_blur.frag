#version 450
// Only the benchmarks use this: one direction of the usual fragment-shader Gaussian. The weights are constants, and
// each bilinear fetch takes two texels, so a reach of three sigma costs 13 fetches.
#extension GL_EXT_control_flow_attributes : require

const float SIGMA = 4.0;
const int PAIRS = 6;

layout(set = 0, binding = 0) uniform sampler2D source;
layout(push_constant) uniform Push {
    vec2 texel_size;
    vec2 stride;
};
layout(location = 0) out vec2 blurred;

float weight(int offset) {
    return exp(-float(offset * offset) / (2.0 * SIGMA * SIGMA));
}

void main() {
    vec2 uv = gl_FragCoord.xy * texel_size;
    vec2 sum = textureLod(source, uv, 0.0).rg;
    float total = 1.0;
    [[unroll]] for (int near = 1; near < 2 * PAIRS; near += 2) {
        float both = weight(near) + weight(near + 1);
        vec2 offset = stride * (float(near) + weight(near + 1) / both);
        sum += both * (textureLod(source, uv + offset, 0.0).rg + textureLod(source, uv - offset, 0.0).rg);
        total += 2.0 * both;
    }
    blurred = sum / total;
}
