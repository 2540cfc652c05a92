// Haze and fog of war on a canvas that stands in the world.
#ifndef EMB_CANVAS_FOG_GLSL
#define EMB_CANVAS_FOG_GLSL

#include <embrasure/private/fog_bands.glsl>
#include <embrasure/private/haze.glsl>
#include <embrasure/v1/color.glsl>

layout(constant_id = 9) const bool EMB_CANVAS_FOGGED = false;
layout(constant_id = 15) const bool EMB_CANVAS_HAZED = false;

layout(set = 1, binding = 0) uniform EmbCanvasFog { EMB_FOG_BANDS; } emb_canvas_fog;
layout(set = 1, binding = 1) uniform sampler2D emb_canvas_fog_atlas;
layout(set = 1, binding = 2) uniform EmbCanvasPlace { mat3x4 emb_world_from_canvas; };

EMB_DEFINE_FOG_COVER(emb_canvas_cover, emb_canvas_fog, emb_canvas_fog_atlas)

// A premultiplied sRGB colour at a canvas's pixel, as it shows through the haze and the fog. Light that `adds` is only
// dimmed. The `eye` is in pixels too, with the canvas at z = 1.
vec4 emb_fog_canvas(vec4 color, vec2 pixel, bool adds, vec4 eye, vec4 haze) {
    if (!EMB_CANVAS_FOGGED && !EMB_CANVAS_HAZED) {
        return color;
    }
    vec4 cover = EMB_CANVAS_FOGGED ? emb_canvas_cover((emb_world_from_canvas * vec3(pixel, 1.0)).xyz) : vec4(0.0);
    if (EMB_CANVAS_HAZED) {
        cover += vec4(haze.rgb, 1.0) * (emb_haze_share(eye, haze.w, vec3(pixel, 1.0)) * (1.0 - cover.a));
    }
    float alpha = max(color.a, 1e-5);
    vec3 linear_color = emb_srgb_to_linear(color.rgb / alpha) * (1.0 - cover.a) + (adds ? vec3(0.0) : cover.rgb);
    return vec4(emb_linear_to_srgb(linear_color) * alpha, color.a);
}

#endif
