// The vertex stage of a canvas material. `main` must call `emb_emit` once. Outputs from location 12 up are free.
#ifndef EMB_CANVAS_VERTEX_GLSL
#define EMB_CANVAS_VERTEX_GLSL

#include <embrasure/v1/canvas.glsl>

layout(location = 0) in vec2 emb_in_position;
layout(location = 1) in vec2 emb_in_uv;
layout(location = 2) in vec4 emb_in_color;
layout(location = 3) in uint emb_in_record;

layout(location = 0) out vec4 emb_pixel_and_uv;
layout(location = 1) out vec4 emb_color;
layout(location = 2) flat out EmbClip emb_first_clip;
layout(location = 5) flat out EmbClip emb_second_clip;
layout(location = 8) out vec4 emb_local_and_unit;
layout(location = 9) flat out uint emb_record;
layout(location = 10) out vec4 emb_sides[2];

// A pop must cover the very samples that its push did.
invariant gl_Position;

// An element of `Material::data`, or zero past its end.
vec4 emb_data(uint index) {
    return emb_material_data(emb_in_record, index);
}

// This vertex's index in its mesh.
uint emb_vertex_index() {
    vec4 header = emb_records[emb_in_record];
    return uint(gl_VertexIndex) - (uint(header.y) << 16 | uint(header.z));
}

// The vertex, in the units that the draw was recorded in.
vec2 emb_position() {
    return inverse(mat2(emb_records[emb_in_record + 1])) * (emb_in_position - emb_records[emb_in_record + 2].xy);
}

// The vertex, from 0 to 1 across the shape's box.
vec2 emb_uv() {
    vec4 box = emb_records[emb_in_record + 3];
    return (emb_position() - box.xy) / box.zw;
}

void emb_emit_pixels(vec2 pixel) {
    gl_Position = emb_canvas.clip_from_canvas * vec4(pixel, 0.0, 1.0);
    emb_pixel_and_uv = vec4(pixel, emb_in_uv);
    emb_color = emb_in_color;
    uint clip = emb_in_record;
    if (EMB_MATERIAL) {
        emb_local_and_unit = vec4(emb_position(), emb_uv());
        emb_record = emb_in_record;
        clip = uint(emb_records[emb_in_record].x);
    }
    if (EMB_POLYGON) {
        // The distance to a side is linear, so interpolation finds it for every fragment.
        bool has_polygon = clip >= 0x80000000u;
        uint at = has_polygon ? clip & 0x7fffffffu : 0;
        vec4 near = emb_records[at] * pixel.x + emb_records[at + 1] * pixel.y + emb_records[at + 2];
        vec4 far = emb_records[at + 3] * pixel.x + emb_records[at + 4] * pixel.y + emb_records[at + 5];
        emb_sides[0] = has_polygon ? near : vec4(1.0);
        emb_sides[1] = has_polygon ? far : vec4(1.0);
        if (EMB_CLIPS > 0) {
            clip = has_polygon ? uint(emb_records[at + 6].x) : clip;
        }
    }
    // Loading the usual one or two clips here spares every fragment the buffer.
    if (EMB_CLIPS > 0) {
        EmbClip first = emb_load_clip(clip);
        emb_first_clip = first;
        if (EMB_CLIPS > 1) {
            emb_second_clip = emb_load_clip(uint(first.edge.w));
        }
    }
}

// Places the vertex, in the units of `emb_position`.
void emb_emit(vec2 position) {
    emb_emit_pixels(mat2(emb_records[emb_in_record + 1]) * position + emb_records[emb_in_record + 2].xy);
}

#endif
