#version 450
#include "interface.glsl"

layout(location = 0) in vec2 pixel;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in uint record;

layout(location = 0) out vec4 pixel_and_uv;
layout(location = 1) out vec4 paint_color;
layout(location = 2) flat out Clip first_clip;
layout(location = 5) flat out Clip second_clip;
layout(location = 8) out vec4 polygon_sides[2];

// A pop must cover the very samples that its push did.
invariant gl_Position;

void main() {
    gl_Position = canvas.clip_from_canvas * vec4(pixel, 0.0, 1.0);
    pixel_and_uv = vec4(pixel, uv);
    paint_color = color;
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
        if (CLIPS > 1) {
            second_clip = load_clip(uint(first.edge.w));
        }
    }
}
