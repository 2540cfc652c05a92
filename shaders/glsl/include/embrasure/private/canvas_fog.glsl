// Fog of war on a canvas that stands in the world.
#ifndef EMB_CANVAS_FOG_GLSL
#define EMB_CANVAS_FOG_GLSL

#include <embrasure/private/fog_bands.glsl>
#include <embrasure/v1/color.glsl>

layout(constant_id = 9) const bool EMB_CANVAS_FOGGED = false;

layout(set = 1, binding = 0) uniform EmbCanvasFog { EMB_FOG_BANDS; } emb_canvas_fog;
layout(set = 1, binding = 1) uniform sampler2D emb_canvas_fog_atlas;
layout(set = 1, binding = 2) uniform EmbCanvasPlace { mat3x4 emb_world_from_canvas; };

EMB_DEFINE_FOG_COVER(emb_canvas_cover, emb_canvas_fog, emb_canvas_fog_atlas)

// A premultiplied sRGB colour at a canvas's pixel, as it shows through the fog. Light that `adds` is only dimmed.
vec4 emb_fog_canvas(vec4 color, vec2 pixel, bool adds) {
    if (!EMB_CANVAS_FOGGED) {
        return color;
    }
    vec4 cover = emb_canvas_cover((emb_world_from_canvas * vec3(pixel, 1.0)).xyz);
    float alpha = max(color.a, 1e-5);
    vec3 linear_color = emb_srgb_to_linear(color.rgb / alpha) * (1.0 - cover.a) + (adds ? vec3(0.0) : cover.rgb);
    return vec4(emb_linear_to_srgb(linear_color) * alpha, color.a);
}

#endif
