#version 450
// One triangle over the whole viewport for each sample.

layout(location = 0) flat out int sample_index;

void main() {
    int corner = gl_VertexIndex % 3;
    sample_index = gl_VertexIndex / 3;
    gl_Position = vec4(corner == 1 ? 3.0 : -1.0, corner == 2 ? 3.0 : -1.0, 0.5, 1.0);
}
