#version 450
// Hands a portal's rim or face, which was cut and projected on the CPU, to the fragment stage of a mesh's material.

layout(location = 0) in vec4 clip;
layout(location = 1) in vec4 position;
layout(location = 2) in vec4 normal;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 uvs;
layout(location = 5) in vec4 tangent;

layout(location = 0) out vec4 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec4 out_color;
layout(location = 3) out vec4 out_uvs;
layout(location = 4) out vec4 out_tangent;

void main() {
    gl_Position = clip;
    out_position = position;
    out_normal = normal.xyz;
    out_color = color;
    out_uvs = uvs;
    out_tangent = tangent;
}
