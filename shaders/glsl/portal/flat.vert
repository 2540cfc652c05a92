#version 450
// Portal outlines are clipped and projected on the CPU, so that the near plane never cuts them.

layout(location = 0) in vec3 ndc;

// A portal is opened and closed by different pipelines, which must cover the same samples.
invariant gl_Position;

void main() {
    gl_Position = vec4(ndc, 1.0);
}
