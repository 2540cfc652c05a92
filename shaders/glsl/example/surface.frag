#version 450
// Fills the G-buffer. It knows nothing of portals.

layout(location = 0) flat in vec4 color;
layout(location = 1) flat in vec3 normal;

layout(location = 0) out vec4 stored_color;
layout(location = 1) out vec4 stored_normal;

void main() {
    stored_color = color;
    stored_normal = vec4(normal, 0.0);
}
