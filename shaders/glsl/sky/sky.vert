#version 450
// One triangle over the viewport, at the far depth.
#include "view.glsl"

layout(location = 0) out vec3 direction;

void main() {
    vec2 ndc = vec2(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0);
    direction = (direction_from_ndc * vec3(ndc, 1.0)).xyz;
    gl_Position = vec4(ndc, far_depth, 1.0);
}
