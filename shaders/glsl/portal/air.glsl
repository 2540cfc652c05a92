// A portal's rim or end colour in haze, and with FOGGED under fog of war too.
#include <embrasure/v1/color.glsl>
#include <embrasure/private/fog_bands.glsl>
#include <embrasure/private/haze.glsl>

#ifdef FOGGED
layout(set = 0, binding = 0) uniform Bands { EMB_FOG_BANDS; } bands;
layout(set = 0, binding = 1) uniform sampler2D fog_atlas;

EMB_DEFINE_FOG_COVER(fog_cover, bands, fog_atlas)
#endif

// Whether the attachment holds sRGB-encoded values.
layout(constant_id = 0) const bool ENCODED = false;

// `AirPaint` in Rust.
layout(push_constant) uniform Paint {
    vec4 linear_color; // premultiplied
    mat3x4 relative_from_ndc;
    vec4 origin;
    vec4 eye;
    vec4 haze;         // its colour and its density
};

layout(location = 0) centroid in vec2 point;

layout(location = 0) out vec4 color;

void main() {
    vec4 projected = relative_from_ndc * vec3(point, 1.0);
    vec3 position = projected.xyz / projected.w;
    color = vec4(mix(linear_color.rgb, haze.rgb, emb_haze_share(eye, haze.w, position)), linear_color.a);
#ifdef FOGGED
    vec4 cover = fog_cover(origin.xyz + position);
    color.rgb = color.rgb * (1.0 - cover.a) + cover.rgb * color.a;
#endif
    if (ENCODED) {
        color.rgb = color.a > 0.0 ? emb_linear_to_srgb(color.rgb / color.a) * color.a : color.rgb;
    }
}
