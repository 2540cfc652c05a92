#version 450
#include <embrasure/v1/color.glsl>
#include "view.glsl"

// Whether the attachment holds sRGB-encoded values.
layout(constant_id = 0) const bool ENCODED = false;
// Whether the panorama is one column, as a gradient is.
layout(constant_id = 1) const bool ALIKE_ALL_ROUND = false;

layout(set = 0, binding = 0) uniform sampler2D panorama;

layout(location = 0) in vec3 direction;
layout(location = 0) out vec4 color;

// Vulkan allows `atan` an error of about a texel of a large panorama. This is polynomial
// 4.4.49 of Abramowitz and Stegun, in turns.
float turns(float y, float x) {
    float t = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30), s = t * t;
    float tail = (((0.0028662257 * s - 0.0161657367) * s + 0.0429096138) * s - 0.0752896400) * s + 0.1065626393;
    float angle = ((((tail * s - 0.1420889944) * s + 0.1999355085) * s - 0.3333314528) * s + 1.0) * t / 6.28318531;
    angle = abs(y) > abs(x) ? 0.25 - angle : angle;
    angle = x < 0.0 ? 0.5 - angle : angle;
    return y < 0.0 ? -angle : angle;
}

void main() {
    vec2 uv = vec2(ALIKE_ALL_ROUND ? 0.5 : 0.5 + turns(direction.z, direction.x), 2.0 * turns(length(direction.xz), direction.y));
    vec3 light = textureLod(panorama, uv, 0.0).rgb * intensity;
    light = tint.a > 0.0 ? mix(min(light, 1.0), tint.rgb, tint.a) : light;
    color = vec4(ENCODED ? emb_linear_to_srgb(min(light, 1.0)) : light, 1.0);
}
