// The body of every built-in fragment stage.
#include <embrasure/v1/mesh_fragment.glsl>

void main() {
    emb_finish(emb_shade(emb_surface()));
}
