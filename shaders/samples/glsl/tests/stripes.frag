#version 450
// A custom fragment stage that keeps Embrasure's lights, shadows and fog, and darkens every other stripe.

#include <embrasure/v1/mesh_fragment.glsl>

void main() {
    EmbSurface surface = emb_surface();
    surface.base_color.rgb *= fract(emb_in_uvs.y * 4.0) < 0.5 ? 1.0 : 0.25;
    emb_finish(emb_shade(surface));
}
