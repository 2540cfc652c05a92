#version 450

// Premultiplied, and already in the attachment's encoding.
layout(push_constant) uniform Paint { vec4 color; } paint;

layout(location = 0) out vec4 color;

void main() {
    color = paint.color;
}
