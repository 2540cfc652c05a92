// What both stages of a mesh shader see. Set 3, binding 0 is yours: a read-only storage buffer that holds the
// material's parameters. Bindings 1 to 4 of that set are its own textures, if it has any.
//
// This is a view onto Embrasure's own declarations. These names keep their meaning, and the blocks their first members:
// - the constants from EMB_FEATURES to EMB_MATTE;
// - emb_frame, emb_fog_texture, emb_shadow_atlas, and emb_point_lights, which holds a view's points with no shadows;
// - emb_view up to shadow_tiles, emb_material and its five maps;
// - emb_turn_normal, emb_sky_share and emb_for_attachment.
#include <embrasure/private/mesh.glsl>
