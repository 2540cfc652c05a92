// The fragment stage of a canvas material. `main` must call `emb_output` once, outside any branch.
// Inputs from location 12 up are free.
#ifndef EMB_CANVAS_FRAGMENT_GLSL
#define EMB_CANVAS_FRAGMENT_GLSL

#include <embrasure/private/canvas_fog.glsl>
#include <embrasure/v1/canvas.glsl>
#include <embrasure/v1/color.glsl>

layout(location = 0) in vec4 emb_pixel_and_uv;
layout(location = 1) in vec4 emb_color;
layout(location = 2) flat in EmbClip emb_first_clip;
layout(location = 5) flat in EmbClip emb_second_clip;
layout(location = 8) in vec4 emb_local_and_unit;
layout(location = 9) flat in uint emb_record;
layout(location = 10) in vec4 emb_sides[2];

layout(location = 0) out vec4 emb_out_color;

// An element of `Material::data`, or zero past its end.
vec4 emb_data(uint index) {
    return emb_material_data(emb_record, index);
}

// The point, in the units that the draw was recorded in.
vec2 emb_position() {
    return emb_local_and_unit.xy;
}

// The point, from 0 to 1 across the shape's box.
vec2 emb_uv() {
    return emb_local_and_unit.zw;
}

vec4 emb_texel(vec2 uv) {
    if (EMB_TEXELS == 1) {
        // The atlas has one level, and saying so spares the derivatives.
        return textureLod(emb_image, uv, 0.0);
    }
    vec4 texel = texture(emb_image, uv);
    if (EMB_TEXELS == 3 || EMB_TEXELS == 5) {
        texel.rgb = emb_linear_to_srgb(texel.rgb);
    }
    return EMB_TEXELS < 4 ? vec4(texel.rgb * texel.a, texel.a) : texel;
}

vec4 emb_paint_premultiplied() {
    if (EMB_TEXELS == 0) {
        return emb_color;
    }
    vec2 uv = emb_pixel_and_uv.zw;
    vec4 texel;
    if (EMB_IN_WORLD && EMB_TEXELS == 1) {
        // Four taps calm distant text. They stay within the atlas's padding.
        vec2 reach = 1.0 / vec2(textureSize(emb_image, 0));
        vec2 across = dFdx(uv), down = dFdy(uv);
        vec2 a = clamp((3.0 * across + down) / 8.0, -reach, reach), b = clamp((3.0 * down - across) / 8.0, -reach, reach);
        texel = (emb_texel(uv + a) + emb_texel(uv - a) + emb_texel(uv + b) + emb_texel(uv - b)) / 4.0;
    } else {
        texel = emb_texel(uv);
    }
    // Untextured draws in a textured batch have coordinates far outside.
    return uv.x < -65000.0 ? emb_color : emb_color * texel;
}

// How much of this fragment a clip lets through. `footprint` holds a screen pixel's sides in canvas pixels.
float emb_clip_coverage(EmbClip clip, mat2 footprint) {
    mat2 rows = mat2(clip.rows);
    vec2 point = emb_pixel_and_uv.xy * rows + clip.place.xy;
    vec2 past = abs(point) - clip.place.zw;
    float radius = abs(clip.edge.z) - 1.0;
    if (!EMB_INTRICATE_CLIPS) {
        // The clip's space is in pixels already.
        float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - radius;
        float inside = clamp(min(0.5 - outside, 2.0 * (min(clip.place.z, clip.place.w) + radius)), 0.0, 1.0);
        return clip.edge.z < 0.0 ? 1.0 - inside : inside;
    }

    // Dividing a distance in the clip's space by its slope gives pixels, under any transform.
    vec2 per_pixel = sqrt(vec2(dot(rows[0], rows[0]), dot(rows[1], rows[1])));
    vec2 per_screen_pixel = EMB_IN_WORLD ? vec2(length(rows[0] * footprint), length(rows[1] * footprint)) : per_pixel;
    vec2 sides = (0.5 * per_screen_pixel + radius - past) / max(clip.edge.xy * per_pixel, per_screen_pixel);

    vec2 corner = max(past, 1e-6);
    float from_center = length(corner);
    vec2 normal = corner / from_center;
    vec2 gradient = rows * mix(normal, -normal, lessThan(point, vec2(0.0)));
    float slope = length(EMB_IN_WORLD ? gradient * footprint : gradient);
    float fade = length(normal * clip.edge.xy * per_pixel);
    float rounded = (0.5 * slope + radius - from_center) / max(fade, slope);

    float inside = clamp(min(past.x, past.y) > 0.0 ? rounded : min(sides.x, sides.y), 0.0, 1.0);
    // A shape thinner than a pixel cannot cover more than its thickness.
    vec2 thickness = 2.0 * (clip.place.zw + radius) / per_screen_pixel;
    inside = min(inside, min(thickness.x, thickness.y));
    return clip.edge.z < 0.0 ? 1.0 - inside : inside;
}

// Fades multiply. Hard edges take the least instead, so that an edge which two clips share is not dimmed twice.
float emb_combine(float coverage, EmbClip clip, mat2 footprint) {
    float own = emb_clip_coverage(clip, footprint);
    return clip.edge.x + clip.edge.y > 0.0 ? coverage * own : min(coverage, own);
}

float emb_coverage() {
    mat2 footprint = mat2(1.0);
    if (EMB_IN_WORLD) {
        footprint = mat2(dFdx(emb_pixel_and_uv.xy), dFdy(emb_pixel_and_uv.xy));
    }
    float coverage = 1.0;
    if (EMB_CLIPS > 0) {
        coverage = emb_clip_coverage(emb_first_clip, footprint);
    }
    if (EMB_POLYGON) {
        vec4 nearest = min(emb_sides[0], emb_sides[1]);
        coverage *= clamp(min(min(nearest.x, nearest.y), min(nearest.z, nearest.w)) + 0.5, 0.0, 1.0);
    }
    if (EMB_CLIPS > 1) {
        coverage = emb_combine(coverage, emb_second_clip, footprint);
    }
    if (EMB_CLIPS > 2) {
        for (uint next = uint(emb_second_clip.edge.w); next != 0 && coverage > 0.0;) {
            EmbClip clip = emb_load_clip(next);
            coverage = emb_combine(coverage, clip, footprint);
            next = uint(clip.edge.w);
        }
    }
    return coverage;
}

void emb_output_premultiplied(vec4 color) {
    float coverage = emb_coverage();
    if (EMB_IN_WORLD) {
        if (dot(emb_canvas.clip_line, vec3(emb_pixel_and_uv.xy, 1.0)) < 0.0) {
            discard;
        }
    }
    if (EMB_DISCARDS) {
        // Half a step of slack lets an alpha that equals the cutoff pass, however it was rounded.
        if (color.a < emb_canvas.alpha_cutoff - 0.5 / 255.0 || coverage < 0.5) {
            discard;
        }
    }
    color = emb_fog_canvas(color, emb_pixel_and_uv.xy, EMB_BLEND == 1, emb_canvas.eye, emb_canvas.haze);
    if (EMB_LINEAR_TARGET) {
        color.rgb = EMB_BLEND == 2 ? emb_srgb_to_linear(color.rgb) : emb_srgb_to_linear(color.rgb / max(color.a, 1e-5)) * color.a;
    }
    emb_out_color = vec4(color.rgb, EMB_BLEND == 1 ? 0.0 : color.a) * (EMB_BLEND == 3 ? 1.0 : coverage);
}

// The colour that the draw would have with no material: sRGB, with straight alpha.
vec4 emb_paint() {
    vec4 color = emb_paint_premultiplied();
    return vec4(color.rgb / max(color.a, 1e-5), color.a);
}

// Writes an sRGB colour with straight alpha, under the masks and in the attachment's colour space.
void emb_output(vec4 color) {
    emb_output_premultiplied(vec4(color.rgb * color.a, color.a));
}

#endif
