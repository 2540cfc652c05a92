#version 450
#include <embrasure/private/canvas_fog.glsl>
#include <embrasure/v1/color.glsl>
#include "interface.glsl"

layout(set = 0, binding = 1) uniform sampler2D image;
layout(set = 0, binding = 3) uniform sampler2D coverage_bytes;
layout(set = 0, binding = 4) uniform sampler2D shading_image;
layout(set = 0, binding = 5) uniform sampler2D fade_image;

layout(location = 0) in vec4 pixel_and_uv;
layout(location = 1) in vec4 paint_color;
layout(location = 2) flat in Clip first_clip;
layout(location = 5) flat in Clip spare;
layout(location = 8) in vec4 polygon_sides[2];
layout(location = 10) flat in ivec3 cell_and_look;
layout(location = 11) flat in vec4 shading_values[2];
layout(location = 13) in vec4 shading_and_fade_points;
layout(location = 14) centroid in vec4 inner_pixel_and_range;

layout(location = 0) out vec4 out_color;

#include "clips.glsl"
#include "shading.glsl"

vec4 paint() {
    if (TEXELS == NO_TEXELS) {
        return paint_color;
    }
    vec2 uv = pixel_and_uv.zw;
    vec4 texel;
    if (IN_WORLD && TEXELS == ATLAS) {
        // Four taps calm distant text. They stay within the atlas's padding.
        vec2 reach = 1.0 / vec2(textureSize(image, 0));
        vec2 across = dFdx(uv), down = dFdy(uv);
        vec2 a = clamp((3.0 * across + down) / 8.0, -reach, reach), b = clamp((3.0 * down - across) / 8.0, -reach, reach);
        texel = (read(image, uv + a, ATLAS) + read(image, uv - a, ATLAS) + read(image, uv + b, ATLAS) + read(image, uv - b, ATLAS)) / 4.0;
    } else {
        texel = read(image, uv, TEXELS);
    }
    // Untextured draws in a textured batch have coordinates far outside.
    return uv.x < -65000.0 ? paint_color : paint_color * texel;
}

// See `CoverageAddress`.
float coverage_at(ivec2 pixel) {
    int address = max(cell_and_look.x + pixel.x * cell_and_look.y + pixel.y, 0);
    return texelFetch(coverage_bytes, ivec2(address & ((1 << COVERAGE_SHIFT) - 1), address >> COVERAGE_SHIFT), 0).r;
}

// How much of this fragment its paths cover.
float paths_coverage() {
    if (!IN_WORLD) {
        return coverage_at(ivec2(pixel_and_uv.xy));
    }
    // Under MSAA a pixel's centre can lie far outside a distant cell, where its centroid cannot. The cell's border
    // allows half a texel more.
    vec2 centroid_pixel = inner_pixel_and_range.xy;
    vec2 point = clamp(pixel_and_uv.xy, centroid_pixel - 0.45, centroid_pixel + 0.45) - 0.5, corner = floor(point), along = point - corner;
    ivec2 pixel = ivec2(corner);
    float top = mix(coverage_at(pixel), coverage_at(pixel + ivec2(1, 0)), along.x);
    return mix(top, mix(coverage_at(pixel + ivec2(0, 1)), coverage_at(pixel + 1), along.x), along.y);
}

// How much of this fragment its soft mask lets through.
float faded() {
    uint record = cell_and_look.z + (SHADING == 0 ? 0 : SHADING_WORDS);
    vec4 color = shade(FADE, FADE_TEXELS, fade_image, shading_and_fade_points.zw, spare.edge.xy, spare.rows, spare.place, record);
    float share = FADE_TEXELS == NO_TEXELS ? color.r : dot(color, spare.place);
    return (FADE & INVERTED) != 0 ? 1.0 - share : share;
}

void main() {
    vec4 color = paint();
    if (SHADING != 0) {
        vec2 point = shading_and_fade_points.xy, range = inner_pixel_and_range.zw;
        color *= shade(SHADING, SHADING_TEXELS, shading_image, point, range, shading_values[0], shading_values[1], cell_and_look.z);
    }
    float coverage = clips_coverage(), share = 1.0;
    if (COVERAGE_SHIFT != 0) {
        share = paths_coverage();
    }
    if (FADE != 0) {
        share *= faded();
    }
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
    color = emb_fog_canvas(color, pixel_and_uv.xy, BLEND == ADDITIVE, canvas.eye, canvas.haze);
    if (LINEAR_TARGET) {
        color.rgb = BLEND == PREMULTIPLIED ? emb_srgb_to_linear(color.rgb) : emb_srgb_to_linear(color.rgb / max(color.a, 1e-5)) * color.a;
    }
    out_color = vec4(color.rgb, BLEND == ADDITIVE ? 0.0 : color.a) * (BLEND == REPLACE ? 1.0 : coverage * share);
}
