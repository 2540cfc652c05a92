#version 450
#include <embrasure/v1/canvas_vertex.glsl>

void main() {
    emb_emit_pixels(emb_in_position);
}
