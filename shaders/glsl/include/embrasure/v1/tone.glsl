// Tone curves for any shader. Declares no bindings. Each takes linear light of any strength, and gives linear light from
// 0 to 1, both with sRGB's primaries.
#ifndef EMBRASURE_V1_TONE_GLSL
#define EMBRASURE_V1_TONE_GLSL

// Khronos PBR Neutral.
vec3 emb_tone_pbr_neutral(vec3 light) {
    const float FRESNEL = 0.04, KNEE = 0.8 - FRESNEL, BLEACHING = 0.15;
    float least = min(light.r, min(light.g, light.b));
    light -= least < 2.0 * FRESNEL ? least - least * least / (4.0 * FRESNEL) : FRESNEL;
    float peak = max(max(light.r, KNEE), max(light.g, light.b));
    float squeezed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(squeezed), light * (squeezed / peak), 1.0 / (BLEACHING * (peak - squeezed) + 1.0));
}

// Troy Sobotka's AgX, in the form that Filament and three.js use: through Rec. 2020, with Benjamin Wrensch's fit of
// the curve.
vec3 emb_tone_agx(vec3 light) {
    const mat3 INSET = mat3(0.856627153, 0.137318973, 0.111898213, 0.095121241, 0.761241991, 0.076799419, 0.048251606, 0.101439036, 0.811302368)
        * mat3(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.0880, 0.0433, 0.0113, 0.8956);
    const mat3 OUTSET = mat3(1.127100582, -0.141329763, -0.141329763, -0.110606643, 1.157823702, -0.110606643, -0.016493939, -0.016493939, 1.251936407);
    const mat3 FROM_WIDE = mat3(1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187);
    const float DARKEST = -12.47393, BRIGHTEST = 4.026069;
    vec3 x = clamp((log2(max(INSET * light, 1e-10)) - DARKEST) / (BRIGHTEST - DARKEST), 0.0, 1.0);
    vec3 curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return clamp(FROM_WIDE * pow(max(OUTSET * curve, 1e-10), vec3(2.2)), 0.0, 1.0);
}

#endif
