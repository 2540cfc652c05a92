#version 450
#include "interface.glsl"

layout(location = 0) in vec2 pixel;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in uint record;
layout(location = 4) in int cell;
layout(location = 5) in uint look;

layout(location = 0) out vec4 pixel_and_uv;
layout(location = 1) out vec4 paint_color;
layout(location = 2) flat out Clip first_clip;
// The second clip, or else a soft mask's values and range: Vulkan promises no more than these 15 locations.
layout(location = 5) flat out Clip spare;
layout(location = 8) out vec4 polygon_sides[2];
layout(location = 10) flat out ivec3 cell_and_look;
layout(location = 11) flat out vec4 shading_values[2];
layout(location = 13) out vec4 shading_and_fade_points;
layout(location = 14) centroid out vec4 inner_pixel_and_range;

// A pop must cover the very samples that its push did.
invariant gl_Position;

vec2 shading_point(uint at) {
    return mat2(records[at]) * pixel + records[at + 1].xy;
}

void hand_on_look() {
    uint at = look >> 8;
    cell_and_look = ivec3(cell, look & 0xffu, at);
    vec4 points = vec4(0.0), inner = vec4(pixel, 0.0, 0.0);
    if (SHADING != 0) {
        points.xy = shading_point(at);
        inner.zw = records[at + 1].zw;
        shading_values[0] = records[at + 2];
        shading_values[1] = records[at + 3];
        at += SHADING_WORDS;
    }
    if (FADE != 0) {
        points.zw = shading_point(at);
        spare = Clip(records[at + 2], records[at + 3], records[at + 1].zwzw);
    }
    if (SHADING != 0 || FADE != 0) {
        shading_and_fade_points = points;
    }
    if (SHADING != 0 || IN_WORLD) {
        inner_pixel_and_range = inner;
    }
}

void main() {
    gl_Position = canvas.clip_from_canvas * vec4(pixel, 0.0, 1.0);
    pixel_and_uv = vec4(pixel, uv);
    paint_color = color;
    if (COVERAGE_SHIFT != 0 || SHADING != 0 || FADE != 0) {
        hand_on_look();
    }
    uint clip = record;
    if (POLYGON) {
        // The distance to a side is linear, so interpolation finds it for every fragment.
        bool has_polygon = clip >= 0x80000000u;
        uint at = has_polygon ? clip & 0x7fffffffu : 0;
        vec4 near = records[at] * pixel.x + records[at + 1] * pixel.y + records[at + 2];
        vec4 far = records[at + 3] * pixel.x + records[at + 4] * pixel.y + records[at + 5];
        polygon_sides[0] = has_polygon ? near : vec4(1.0);
        polygon_sides[1] = has_polygon ? far : vec4(1.0);
        if (CLIPS > 0) {
            clip = has_polygon ? uint(records[at + 6].x) : clip;
        }
    }
    // Loading the usual one or two clips here spares every fragment the buffer.
    if (CLIPS > 0) {
        Clip first = load_clip(clip);
        first_clip = first;
        if (CLIPS > 1 && FADE == 0) {
            spare = load_clip(uint(first.edge.w));
        }
    }
}
