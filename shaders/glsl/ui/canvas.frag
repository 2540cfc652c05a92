#version 450
#include <embrasure/v1/canvas_fragment.glsl>

void main() {
    emb_output_premultiplied(emb_paint_premultiplied());
}
