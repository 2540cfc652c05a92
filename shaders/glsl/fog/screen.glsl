// The fog over whatever lies at a point of the screen and a depth, to be blended over it.
#include <embrasure/v1/color.glsl>
#include <embrasure/v1/fog.glsl>

// Whether the attachment holds sRGB-encoded values and blends them as they are.
layout(constant_id = 0) const bool ENCODED = false;

layout(set = 0, binding = 0) uniform sampler2D fog_texture;

layout(push_constant) uniform Push {
    EmbFog fog;
    // World X, Z and W from (pixel x, pixel y, depth - cleared_depth, 1).
    vec4 to_x;
    vec4 to_z;
    vec4 to_w;
    float cleared_depth;
};

layout(location = 0) flat in int sample_index;
layout(location = 0) out vec4 color;

// Blending encoded values cannot equal blending linear ones. This is exact over black and over mid grey, and wherever
// the fog is opaque or absent.
vec4 for_encoded_attachment(vec4 cover) {
    const float GREY = 0.6;
    const float LINEAR_GREY = 0.318547;
    vec3 over_black = emb_linear_to_srgb(cover.rgb);
    vec3 over_grey = emb_linear_to_srgb(cover.rgb + LINEAR_GREY * (1.0 - cover.a));
    return vec4(over_black, 1.0 - dot(over_grey - over_black, vec3(1.0 / 3.0)) / GREY);
}

void lay_fog(vec2 pixel, float depth) {
    if (depth == cleared_depth) discard;
    vec4 screen = vec4(pixel, depth - cleared_depth, 1.0);
    vec3 position = vec3(dot(to_x, screen), 0.0, dot(to_z, screen)) / dot(to_w, screen);
    vec4 cover = emb_fog_cover(fog, emb_fog_sight(fog_texture, fog, position));
    color = ENCODED ? for_encoded_attachment(cover) : cover;
}
