// The vertex stage of a mesh: call emb_emit once from main. Input locations 12 to 15 are the mesh's extra attributes,
// and output locations from 8 up are yours.
//
// Define EMB_NO_CLIP_DISTANCE for a device without shaderClipDistance; GLSL compiled by Embrasure has that done.
//
// Beside those of mesh.glsl, these names keep their meaning: emb_position, emb_normal, emb_uvs, emb_tangent, emb_color,
// all that begin with emb_instance_ or emb_out_, and emb_emit.
#include <embrasure/private/mesh_vertex.glsl>
