#version 450
// Makes one layer of a canvas from another. Layers hold premultiplied sRGB.
#include <embrasure/v1/color.glsl>
#include "blend_modes.glsl"

const uint SHRINK = 0, BLUR = 1, RECOLOR = 2, MIX = 3;

layout(constant_id = 0) const uint KERNEL = 0;
layout(constant_id = 1) const int FIRST = 1;  // shrink: taps across; blur: how many `values`; mix: the mode
layout(constant_id = 2) const int SECOND = 1; // shrink: taps down
layout(constant_id = 3) const bool READS_LINEAR = false;
layout(constant_id = 4) const bool WRITES_LINEAR = false;

layout(push_constant) uniform Job {
    vec4 source_from_pixel; // scale and offset
    vec4 readable;          // the least and the greatest texture coordinates
    vec4 step;              // shrink: a texel; blur: a texel along the axis, and the middle weight; mix: backdrop from pixel
    vec4 values[5];         // blur: distance and weight of two pairs of taps each; recolor: the matrix's columns
} job;

layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1) uniform sampler2D backdrop;

layout(location = 0) out vec4 out_color;

vec3 straight(vec4 color) {
    return min(color.rgb / max(color.a, 1e-5), 1.0);
}

vec4 fetch(vec2 uv) {
    vec4 texel = textureLod(source, clamp(uv, job.readable.xy, job.readable.zw), 0.0);
    return READS_LINEAR ? vec4(emb_srgb_to_linear(straight(texel)) * texel.a, texel.a) : texel;
}

vec4 either_side(vec2 uv, vec2 tap) {
    return (fetch(uv - job.step.xy * tap.x) + fetch(uv + job.step.xy * tap.x)) * tap.y;
}

void main() {
    vec2 uv = gl_FragCoord.xy * job.source_from_pixel.xy + job.source_from_pixel.zw;
    vec4 color = vec4(0.0);
    if (KERNEL == SHRINK) {
        for (int y = 0; y < SECOND; y++) {
            for (int x = 0; x < FIRST; x++) {
                color += fetch(uv + job.step.xy * vec2(2 * x + 1 - FIRST, 2 * y + 1 - SECOND));
            }
        }
        color /= float(FIRST * SECOND);
    } else if (KERNEL == BLUR) {
        color = fetch(uv) * job.step.z;
        for (int index = 0; index < FIRST; index++) {
            color += either_side(uv, job.values[index].xy) + either_side(uv, job.values[index].zw);
        }
    } else if (KERNEL == RECOLOR) {
        vec4 texel = fetch(uv);
        mat4 matrix = mat4(job.values[0], job.values[1], job.values[2], job.values[3]);
        color = clamp(matrix * vec4(straight(texel), texel.a) + job.values[4], 0.0, 1.0);
        color.rgb *= color.a;
    } else {
        vec4 top = fetch(uv), under = textureLod(backdrop, gl_FragCoord.xy * job.step.xy + job.step.zw, 0.0);
        color = vec4(mix(straight(top), blend(FIRST, straight(under), straight(top)), under.a) * top.a, top.a);
    }
    out_color = WRITES_LINEAR ? vec4(emb_linear_to_srgb(straight(color)) * color.a, color.a) : color;
}
