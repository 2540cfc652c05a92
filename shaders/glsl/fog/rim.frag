#version 450
// A portal's rim or end colour under fog.
#include <embrasure/v1/color.glsl>
#include <embrasure/private/fog_bands.glsl>

layout(set = 0, binding = 0) uniform Bands { EMB_FOG_BANDS; } bands;
layout(set = 0, binding = 1) uniform sampler2D fog_atlas;

EMB_DEFINE_FOG_COVER(fog_cover, bands, fog_atlas)

// Whether the attachment holds sRGB-encoded values.
layout(constant_id = 0) const bool ENCODED = false;

layout(push_constant) uniform Paint {
    vec4 linear_color; // premultiplied
    mat3x4 world_from_ndc;
};

layout(location = 0) centroid in vec2 point;

layout(location = 0) out vec4 color;

void main() {
    vec4 position = world_from_ndc * vec3(point, 1.0);
    vec4 cover = fog_cover(position.xyz / position.w);
    color = vec4(linear_color.rgb * (1.0 - cover.a) + cover.rgb * linear_color.a, linear_color.a);
    if (ENCODED) {
        color.rgb = emb_linear_to_srgb(color.rgb / max(color.a, 1e-5)) * color.a;
    }
}
