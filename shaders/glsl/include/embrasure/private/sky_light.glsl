// The light of a space's sky. `assets/panorama/light.rs` prepares it.
#ifndef EMB_SKY_LIGHT_GLSL
#define EMB_SKY_LIGHT_GLSL

layout(set = 0, binding = 9) uniform sampler2D emb_sky_reflections;
layout(set = 0, binding = 10) uniform EmbSky {
    vec4 harmonics[9];
    vec4 setting; // the cosine and the sine of its turn, and its strength
} emb_sky;

vec3 emb_into_sky(vec3 direction) {
    vec2 turn = emb_sky.setting.xy;
    return vec3(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

// How a white matte surface with this unit normal shows.
vec3 emb_sky_diffuse(vec3 normal) {
    vec3 n = emb_into_sky(normal);
    vec4 sum = emb_sky.harmonics[0] + emb_sky.harmonics[1] * n.x + emb_sky.harmonics[2] * n.y + emb_sky.harmonics[3] * n.z
        + emb_sky.harmonics[4] * (n.x * n.y) + emb_sky.harmonics[5] * (n.y * n.z) + emb_sky.harmonics[6] * (n.z * n.x)
        + emb_sky.harmonics[7] * (3.0 * n.y * n.y - 1.0) + emb_sky.harmonics[8] * (n.x * n.x - n.z * n.z);
    return max(sum.rgb, 0.0) * emb_sky.setting.z;
}

// The atlas has an octahedral tile for each of six roughnesses: a large one, and beside it a column of small ones.
// Their outer texels lie on the folds, so no filter crosses one.
vec3 emb_sky_tile(vec2 place, float level) {
    const float SHARP = 256.0, BLURRED = 64.0, ATLAS = 320.0;
    vec2 texel = level == 0.0 ? place * (SHARP - 1.0) : place * (BLURRED - 1.0) + vec2(SHARP, (level - 1.0) * BLURRED);
    return textureLod(emb_sky_reflections, (texel + 0.5) / ATLAS, 0.0).rgb;
}

// The sky around a direction, as a surface of this roughness blurs it.
vec3 emb_sky_reflection(vec3 direction, float roughness) {
    vec3 d = emb_into_sky(direction);
    d /= abs(d.x) + abs(d.y) + abs(d.z);
    vec2 place = d.y >= 0.0 ? d.xz : (1.0 - abs(d.zx)) * vec2(d.x < 0.0 ? -1.0 : 1.0, d.z < 0.0 ? -1.0 : 1.0);
    place = place * 0.5 + 0.5;
    float level = min(roughness, 0.9999) * 5.0, sharper = floor(level);
    return mix(emb_sky_tile(place, sharper), emb_sky_tile(place, sharper + 1.0), level - sharper) * emb_sky.setting.z;
}

// The shares of the sky that a surface reflects in one bounce, and in the further ones that Fdez-Agüera restores.
mat2x3 emb_sky_bounces(vec3 specular, vec2 fit) {
    float lost = 1.0 - fit.x - fit.y;
    vec3 first = specular * fit.x + fit.y, average = specular + (1.0 - specular) / 21.0;
    return mat2x3(first, first * average * lost / (1.0 - lost * average));
}

// What a glossy surface sends to the eye. A white one loses nothing, whatever its finish.
vec3 emb_sky_glossy(vec3 color, float metallic, float roughness, float blur, vec3 normal, vec3 to_eye, vec3 mirrored) {
    // Karis's fit to the integral of GGX.
    vec4 by_roughness = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(by_roughness.x * by_roughness.x, exp2(-9.28 * abs(dot(normal, to_eye))));
    vec2 fit = vec2(-1.04, 1.04) * (grazing * by_roughness.x + by_roughness.y) + by_roughness.zw;
    mat2x3 metal = emb_sky_bounces(color, fit), coat = emb_sky_bounces(vec3(0.04), fit);
    coat[1] += color * (1.0 - coat[0] - coat[1]);
    // A rough surface reflects what is before it, more than what a mirror would.
    vec3 reflection = emb_sky_reflection(mix(mirrored, normal, roughness * roughness), blur);
    return mix(coat[0], metal[0], metallic) * reflection + mix(coat[1], metal[1], metallic) * emb_sky_diffuse(normal);
}

#endif
