// An example of a canvas material's vertex stage: leans the shape to the right by data[2].x at its top.
#version 450
#include <embrasure/v1/canvas_vertex.glsl>

void main() {
    emb_emit(emb_position() + vec2(emb_data(2).x * (1.0 - emb_uv().y), 0.0));
}
