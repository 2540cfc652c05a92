// From the float scene colour to the picture. Each sample is mapped before they are averaged, or a bright edge would
// lose its smoothing.
#include <embrasure/v1/color.glsl>
#include <embrasure/v1/tone.glsl>

layout(constant_id = 0) const uint CURVE = 0; // clip, PBR Neutral, AgX, none
layout(constant_id = 1) const bool ENCODED = false;
layout(constant_id = 2) const int SAMPLES = 1;

#ifdef MULTISAMPLED
layout(set = 0, binding = 0) uniform sampler2DMS scene;
#else
layout(set = 0, binding = 0) uniform sampler2D scene;
#endif

layout(push_constant) uniform Tone { float exposure; };

layout(location = 0) out vec4 color;

// Both are premultiplied. Light that adds has no alpha, so its own strength stands in for that.
vec4 mapped(vec4 texel) {
    const float LARGEST_HALF = 65504.0;
    vec3 light = clamp(texel.rgb, 0.0, LARGEST_HALF);
    float cover = clamp(max(max(texel.a, light.r), max(light.g, light.b)), 1e-4, 1.0);
    light *= exposure / cover;
    light = CURVE == 0 ? min(light, 1.0) : CURVE == 1 ? emb_tone_pbr_neutral(light) : CURVE == 2 ? emb_tone_agx(light) : light;
    return vec4(light * cover, texel.a);
}

void main() {
    vec4 first = texelFetch(scene, ivec2(gl_FragCoord.xy), 0), shown = mapped(first);
    color = shown;
    for (int index = 1; index < SAMPLES; index++) {
        vec4 texel = texelFetch(scene, ivec2(gl_FragCoord.xy), index);
        // Only at an edge do they differ.
        if (texel != first) {
            color += (mapped(texel) - shown) / float(SAMPLES);
        }
    }
    if (ENCODED) {
        color.rgb = emb_linear_to_srgb(color.rgb);
    }
}
