// Lamps and beams for any shader. Declares no bindings: pass in those of a `LampBinding`.
//
//     uvec2 link = emb_first_lamp(links, grid, position);
//     while (link.x != 0) {
//         EmbLampLight light = emb_lamp_light(records, shadows, grid, link.x, position, normal);
//         color += albedo * light.color * max(dot(normal, light.to_light), 0.0);
//         link = emb_next_lamp(links, link);
//     }
#ifndef EMBRASURE_V1_LAMPS_GLSL
#define EMBRASURE_V1_LAMPS_GLSL

// Embrasure's own pipelines leave out the kinds of light that a space lacks.
#ifndef EMB_LAMP_KINDS
const bool EMB_SPOTS = true, EMB_MAPPED_LAMPS = true, EMB_BEAMS = true, EMB_SUN_BEAMS = true;
#endif

// A `LampUniform`. Its contents are Embrasure's own.
struct EmbLampGrid {
    vec4 origin;   // xyz: where positions are measured from; w: one over the shadow atlas's side
    vec4 placing;  // xyz: the cell of that origin; w: cells for each unit
    vec4 last;     // the last cell
    uvec4 strides; // along y and along z; the mask of the sum; the first cell's link
};

// The light of one lamp or beam at a point.
struct EmbLampLight {
    vec3 to_light; // of unit length
    vec3 color;    // linear, after distance, cone, outlines and shadows; 1 shows white that faces it as white
};

// A link's x is its light, or zero if there is none.
uvec2 emb_first_lamp(usamplerBuffer links, EmbLampGrid grid, vec3 position) {
    uvec3 cell = uvec3(ivec3(clamp(position * grid.placing.w + grid.placing.xyz, vec3(0.0), grid.last.xyz)));
    uint place = (cell.x + cell.y * grid.strides.x + cell.z * grid.strides.y) & grid.strides.z;
    return texelFetch(links, int(place + grid.strides.w)).xy;
}

uvec2 emb_next_lamp(usamplerBuffer links, uvec2 link) {
    return texelFetch(links, int(link.y)).xy;
}

// How much of a light passes its outlines and casters to the point `away` from it. `sun` is zero for a lamp, and for a
// sun's beam the direction towards it and the rate of its depth.
float emb_lamp_passes(usamplerBuffer records, sampler2DShadow shadows, float atlas_texel, int record, float density,
                      vec3 away, vec4 sun) {
    const float EMB_LAMP_NEAR = 1e-4;
    const int FIRST_FACE = 4;
    bool parallel = EMB_SUN_BEAMS && sun.w != 0.0;
    vec3 size = abs(parallel ? sun.xyz : away);
    bool on_x = size.x >= max(size.y, size.z), on_y = size.y >= size.z;
    vec3 turned = on_x ? away.yzx : on_y ? away.zxy : away;
    float side = turned.z, depth = 1.0 / max(abs(turned.z), EMB_LAMP_NEAR);
    vec2 place = turned.xy * depth;
    depth *= EMB_LAMP_NEAR;
    if (parallel) {
        vec3 slant = on_x ? sun.yzx : on_y ? sun.zxy : sun.xyz;
        float along = turned.z / slant.z;
        place = turned.xy - slant.xy * along;
        depth = clamp(0.5 + along * sun.w, 1e-6, 1.0);
        side = slant.z;
    }
    // The face's first texel, and its tile's corner and size in sixteen bits each.
    uvec4 face = texelFetch(records, record + FIRST_FACE + (on_x ? 0 : on_y ? 2 : 4) + (side < 0.0 ? 1 : 0));
    vec2 texel = place * density - uintBitsToFloat(face.xy);
    vec2 corner = vec2(ivec2(face.z & 0xffffu, face.z >> 16)), last = vec2(ivec2(face.w & 0xffffu, face.w >> 16)) - 1.0;
    float blocked = textureLod(shadows, vec3((corner + texel) * atlas_texel, depth), 0.0);
    return min(min(texel.x, texel.y) - 1.0, min(last.x - texel.x, last.y - texel.y)) >= 0.0 ? 1.0 - blocked : 0.0;
}

// `normal` is the surface's own, of unit length and not bent by a map.
EmbLampLight emb_lamp_light(usamplerBuffer records, sampler2DShadow shadows, EmbLampGrid grid, uint lamp,
                            vec3 position, vec3 normal) {
    int record = int(lamp);
    vec4 source = uintBitsToFloat(texelFetch(records, record));     // w: one over the range squared; zero for a sun
    vec4 color = uintBitsToFloat(texelFetch(records, record + 1));  // w: its maps' texels for each unit, if it has any
    vec4 aim = EMB_SPOTS || EMB_SUN_BEAMS ? uintBitsToFloat(texelFetch(records, record + 2)) : vec4(0.0);
    bool parallel = EMB_SUN_BEAMS && source.w == 0.0;

    vec3 away = position - (source.xyz - grid.origin.xyz);
    float squared = max(dot(away, away), 1e-6), reach = squared * source.w, nearness = inversesqrt(squared);
    float window = max(1.0 - reach * reach, 0.0) * nearness;
    vec3 to_light = away * -nearness;
    if (EMB_SPOTS) {
        window *= clamp(dot(to_light, aim.xyz) + aim.w, 0.0, 1.0);
    }
    float share = parallel ? 1.0 : window * window;
    if (EMB_BEAMS) {
        share = dot(uintBitsToFloat(texelFetch(records, record + 3)), vec4(away, 1.0)) >= 0.0 ? share : 0.0;
    }
    to_light = parallel ? aim.xyz : to_light;
    if (EMB_MAPPED_LAMPS && color.w != 0.0 && share > 0.0) {
        // A step off the surface keeps it from shadowing itself, and one towards the light does so for its neighbour
        // in a corner.
        float texel = (parallel ? 1.0 : squared * nearness) / color.w;
        vec3 stepped = away + (1.5 * normal + 2.0 * to_light) * texel;
        share *= emb_lamp_passes(records, shadows, grid.origin.w, record, color.w, stepped, parallel ? aim : vec4(0.0));
    }
    return EmbLampLight(to_light, color.rgb * share);
}

#endif
