// The fragment stage of a mesh. Embrasure's own is `emb_finish(emb_shade(emb_surface()))`; change the surface between
// the first two calls, or give emb_finish a colour of your own.
//
// Beside those of mesh.glsl, these names keep their meaning: all that begin with emb_in_, emb_output, EmbSurface,
// emb_world_position, emb_map_uv, emb_bend_normal, emb_surface, emb_to_sun_space, emb_sunlight, emb_reflect, emb_shade
// and emb_finish.
#include <embrasure/private/mesh_shade.glsl>
