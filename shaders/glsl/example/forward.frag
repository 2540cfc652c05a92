#version 450
// Lights a solid as it is drawn, which is how the deferred example draws glass.

#include "solid.glsl"

layout(location = 0) flat in vec4 color;
layout(location = 1) flat in vec3 normal;
layout(location = 2) in vec3 position;

layout(location = 0) out vec4 result;

void main() {
    result = vec4(lit(color.rgb, position, normal, solid.space), color.a);
}
