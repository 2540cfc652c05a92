// A canvas material's fragment stage: tints from data[0] at the top to data[1] at the bottom.
#version 450
#include <embrasure/v1/canvas_fragment.glsl>

void main() {
    emb_output(emb_paint() * mix(emb_data(0), emb_data(1), emb_uv().y));
}
