// The fogs of one space, each for a band of heights, with their pictures side by side in one texture.
#ifndef EMB_FOG_BANDS_GLSL
#define EMB_FOG_BANDS_GLSL

#include <embrasure/v1/fog.glsl>

// `FogBand` in Rust. The heights that it covers are from `fog.rim.z` up to `fog.rim.w`.
struct EmbFogBand {
    EmbFog fog;
    vec4 tile;   // xy: where its picture starts in the texture; zw: how much of the texture that takes
    vec4 texels; // the centres of its first and its last texel, so that no filter reaches a neighbour
};

// What a uniform block holds of them: `FogBands` in Rust. `fog` is the first, for shaders that know of no other.
#define EMB_FOG_BANDS EmbFog fog; uint fog_band_count; EmbFogBand fog_bands[16]

bool emb_band_holds(EmbFog fog, vec3 world_position) {
    return fog.rim.z <= world_position.y && world_position.y < fog.rim.w;
}

// As `emb_fog_cover`; nothing outside the band.
vec4 emb_band_cover(sampler2D atlas, EmbFogBand band, vec3 world_position) {
    vec2 uv = (world_position.xz - band.fog.placement.xy) * band.fog.placement.zw;
    vec2 inside = clamp(1.0 + min(uv, 1.0 - uv) * band.fog.rim.xy, 0.0, 1.0);
    vec2 sight = textureLod(atlas, clamp(band.tile.xy + uv * band.tile.zw, band.texels.xy, band.texels.zw), 0.0).rg;
    return emb_band_holds(band.fog, world_position) ? emb_fog_cover(band.fog, sight * (inside.x * inside.y)) : vec4(0.0);
}

// Defines `vec4 name(vec3 world_position)`: the cover of the first band of a block that holds a position. It is a macro
// because an array that is passed to a function is copied.
#define EMB_DEFINE_FOG_COVER(name, block, atlas)                                               \
    vec4 name(vec3 world_position) {                                                           \
        uint chosen = 0;                                                                       \
        for (uint band = block.fog_band_count; band-- > 0;) {                                  \
            chosen = emb_band_holds(block.fog_bands[band].fog, world_position) ? band : chosen; \
        }                                                                                      \
        return emb_band_cover(atlas, block.fog_bands[chosen], world_position);                 \
    }

#endif
