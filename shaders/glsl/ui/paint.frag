#version 450
#include <embrasure/private/canvas_fog.glsl>
#include <embrasure/v1/color.glsl>
#include "interface.glsl"

layout(set = 0, binding = 1) uniform sampler2D image;

layout(location = 0) in vec4 pixel_and_uv;
layout(location = 1) in vec4 paint_color;

layout(location = 0) out vec4 out_color;

#include "clips.glsl"

vec4 image_texel(vec2 uv) {
    if (TEXELS == 1) {
        // The atlas has one level, and saying so spares the derivatives.
        return textureLod(image, uv, 0.0);
    }
    vec4 texel = texture(image, uv);
    if (TEXELS == 3 || TEXELS == 5) {
        texel.rgb = emb_linear_to_srgb(texel.rgb);
    }
    return TEXELS < 4 ? vec4(texel.rgb * texel.a, texel.a) : texel;
}

vec4 paint() {
    if (TEXELS == 0) {
        return paint_color;
    }
    vec2 uv = pixel_and_uv.zw;
    vec4 texel;
    if (IN_WORLD && TEXELS == 1) {
        // Four taps calm distant text. They stay within the atlas's padding.
        vec2 reach = 1.0 / vec2(textureSize(image, 0));
        vec2 across = dFdx(uv), down = dFdy(uv);
        vec2 a = clamp((3.0 * across + down) / 8.0, -reach, reach), b = clamp((3.0 * down - across) / 8.0, -reach, reach);
        texel = (image_texel(uv + a) + image_texel(uv - a) + image_texel(uv + b) + image_texel(uv - b)) / 4.0;
    } else {
        texel = image_texel(uv);
    }
    // Untextured draws in a textured batch have coordinates far outside.
    return uv.x < -65000.0 ? paint_color : paint_color * texel;
}

void main() {
    vec4 color = paint();
    float coverage = clips_coverage();
    if (IN_WORLD) {
        if (dot(canvas.clip_line, vec3(pixel_and_uv.xy, 1.0)) < 0.0) {
            discard;
        }
    }
    if (DISCARDS) {
        // Half a step of slack lets an alpha that equals the cutoff pass, however it was rounded.
        if (color.a < canvas.alpha_cutoff - 0.5 / 255.0 || coverage < 0.5) {
            discard;
        }
    }
    color = emb_fog_canvas(color, pixel_and_uv.xy, BLEND == 1);
    if (LINEAR_TARGET) {
        color.rgb = BLEND == 2 ? emb_srgb_to_linear(color.rgb) : emb_srgb_to_linear(color.rgb / max(color.a, 1e-5)) * color.a;
    }
    out_color = vec4(color.rgb, BLEND == 1 ? 0.0 : color.a) * (BLEND == 3 ? 1.0 : coverage);
}
