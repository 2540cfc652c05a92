// The body of every built-in vertex stage.
#define EMB_STORED
#include <embrasure/private/mesh_vertex.glsl>

void main() {
#if defined(EMB_PLAIN) || defined(EMB_MAPPED)
    emb_emit(emb_position, emb_normal, vec4(0.0));
#else
    emb_emit(emb_position, emb_normal, emb_tangent);
#endif
}
