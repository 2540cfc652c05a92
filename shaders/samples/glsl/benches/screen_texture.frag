#version 450
// The usual portal material, for the baseline: it shows a full-size picture of the view, pixel for pixel.

#include <embrasure/v1/mesh_fragment.glsl>

void main() {
    emb_finish(texelFetch(emb_base_map, ivec2(gl_FragCoord.xy), 0));
}
