#version 450

layout(location = 0) in vec3 ndc;

layout(location = 0) out vec2 point;

void main() {
    point = ndc.xy;
    gl_Position = vec4(ndc, 1.0);
}
