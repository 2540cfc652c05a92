// The fog over whatever lies at a point of the screen and a depth, to be blended over it. With OWNED it
// keeps to the samples of one view.
#include <embrasure/v1/color.glsl>
#include <embrasure/private/fog_bands.glsl>

// Whether the attachment holds sRGB-encoded values and blends them as they are.
layout(constant_id = 0) const bool ENCODED = false;
// False for one fog over all heights.
layout(constant_id = 1) const bool BANDED = false;
layout(constant_id = 2) const int SAMPLES = 1;

layout(set = 0, binding = 0) uniform Bands { EMB_FOG_BANDS; } bands;
layout(set = 0, binding = 1) uniform sampler2D fog_atlas;
#ifdef MULTISAMPLED
layout(set = 0, binding = 2) uniform sampler2DMS depths;
layout(set = 0, binding = 3) uniform usampler2DMS owners;
#else
layout(set = 0, binding = 2) uniform sampler2D depths;
layout(set = 0, binding = 3) uniform usampler2D owners;
#endif

EMB_DEFINE_FOG_COVER(banded_cover, bands, fog_atlas)

layout(push_constant) uniform Push {
    // World X, Y, Z and W from (pixel x, pixel y, depth - cleared_depth, 1).
    vec4 to_x;
    vec4 to_y;
    vec4 to_z;
    vec4 to_w;
    float cleared_depth;
    uint owner;
    uint owner_bits;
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

// Vulkan's standard places of the samples, from sixteenths of a pixel that are written a digit each.
vec2 sample_place() {
    uvec2 digits = SAMPLES == 2 ? uvec2(0x4c, 0x4c) : SAMPLES == 4 ? uvec2(0xa2e6, 0xea62) : uvec2(0xfb135d79u, 0x1f7d39b5u);
    return vec2(ivec2((digits >> (4 * sample_index)) & 15u)) / 16.0;
}

void main() {
    vec2 pixel = gl_FragCoord.xy;
    int index = 0;
#ifdef MULTISAMPLED
    // Each triangle writes one sample. That costs what sample-rate shading would, and needs no optional feature.
    gl_SampleMask[0] = 1 << sample_index;
    pixel = floor(pixel) + sample_place();
    index = sample_index;
#endif
#ifdef OWNED
    if ((texelFetch(owners, ivec2(gl_FragCoord.xy), index).r & owner_bits) != owner) discard;
#endif
    float depth = texelFetch(depths, ivec2(gl_FragCoord.xy), index).r;
    if (depth == cleared_depth) discard;
    vec4 screen = vec4(pixel, depth - cleared_depth, 1.0);
    vec3 position = vec3(dot(to_x, screen), dot(to_y, screen), dot(to_z, screen)) / dot(to_w, screen);
    EmbFog first = bands.fog_bands[0].fog;
    vec4 cover = BANDED ? banded_cover(position) : emb_fog_cover(first, emb_fog_sight(fog_atlas, first, position));
    color = ENCODED ? for_encoded_attachment(cover) : cover;
}
