// Fog of war for any shader. Declares no bindings: pass in the texture and the `FogUniform` of a `FogBinding`.
#ifndef EMBRASURE_V1_FOG_GLSL
#define EMBRASURE_V1_FOG_GLSL

// All zeroes is no fog.
struct EmbFog {
    vec4 placement;  // xy: the map's corner of least X and Z; zw: one over the map's size
    vec4 rim;        // xy: how steeply sight falls off beyond the map's edge, across and down the texture
    vec4 unexplored; // linear, premultiplied
    vec4 explored;   // linear, premultiplied
};

// x: how visible a place is; y: how explored, which is never less. Both are 0 outside the map.
vec2 emb_fog_sight(sampler2D fog_texture, EmbFog fog, vec3 world_position) {
    vec2 uv = (world_position.xz - fog.placement.xy) * fog.placement.zw;
    // A steep ramp, not a step, so that a wall standing exactly on the edge does not sparkle.
    vec2 inside = clamp(1.0 + min(uv, 1.0 - uv) * fog.rim.xy, 0.0, 1.0);
    return textureLod(fog_texture, uv, 0.0).rg * (inside.x * inside.y);
}

// The premultiplied linear colour that lies over a place with this sight.
vec4 emb_fog_cover(EmbFog fog, vec2 sight) {
    return fog.unexplored * (1.0 - sight.y) + fog.explored * (sight.y - sight.x);
}

// A surface's colour, not premultiplied, as it shows through the fog.
vec3 emb_fog_apply(sampler2D fog_texture, EmbFog fog, vec3 world_position, vec3 linear_color) {
    vec4 cover = emb_fog_cover(fog, emb_fog_sight(fog_texture, fog, world_position));
    return linear_color * (1.0 - cover.a) + cover.rgb;
}

#endif
