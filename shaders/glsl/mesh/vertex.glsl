// The body of every built-in vertex stage. The plain ones leave out what only textures and vertex colours need.
#include <embrasure/v1/mesh_vertex.glsl>

void main() {
#ifdef EMB_PLAIN
    emb_emit(emb_position, emb_normal, vec4(0.0));
#else
    emb_emit(emb_position, emb_normal, emb_tangent);
#endif
}
