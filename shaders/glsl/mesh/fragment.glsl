// The body of every built-in fragment stage.
#include <embrasure/private/mesh_shade.glsl>

void main() {
    emb_finish(emb_shade(emb_surface()));
}
