// What both stages of a canvas shader share. Include canvas_vertex.glsl or canvas_fragment.glsl instead.
#ifndef EMB_CANVAS_GLSL
#define EMB_CANVAS_GLSL

// Each batch gets a pipeline that does no more than the batch needs. Ids below 16 are Embrasure's.
layout(constant_id = 0) const uint EMB_CLIPS = 0;  // 0, 1, 2, or 3 for any more
layout(constant_id = 1) const uint EMB_TEXELS = 0; // none, atlas, straight sRGB and linear, premultiplied sRGB and linear
layout(constant_id = 2) const uint EMB_BLEND = 0;  // normal, additive, premultiplied, replace
layout(constant_id = 3) const bool EMB_DISCARDS = false;
layout(constant_id = 4) const bool EMB_LINEAR_TARGET = false;
layout(constant_id = 5) const bool EMB_IN_WORLD = false;
layout(constant_id = 6) const bool EMB_MATERIAL = false;
layout(constant_id = 7) const bool EMB_POLYGON = false;
layout(constant_id = 8) const bool EMB_INTRICATE_CLIPS = true; // soft, elliptical, skewed or in perspective

layout(push_constant) uniform EmbCanvas {
    mat4 clip_from_canvas;
    vec3 clip_line;
    float alpha_cutoff;
    vec4 eye;
    vec4 haze;
} emb_canvas;

layout(set = 0, binding = 0, std430) readonly buffer EmbRecords {
    vec4 emb_records[];
};
layout(set = 0, binding = 1) uniform sampler2D emb_image;
// The texture given to `Material::texture`, or white. Colour textures yield linear light.
layout(set = 0, binding = 2) uniform sampler2D emb_material_texture;

// A rounded rectangle, in a space where it is centred and its corners are circles.
struct EmbClip {
    vec4 rows;  // of the matrix from canvas pixels to that space
    vec4 place; // that transform's translation, then half the length of the straight edges
    vec4 edge;  // softness in pixels across and down; the corner radius plus one, negated for a hole; the next clip
};

EmbClip emb_load_clip(uint record) {
    return EmbClip(emb_records[record], emb_records[record + 1], emb_records[record + 2]);
}

// A material's record holds its clip and first vertex, its matrix, its translation and data count, its box, its data.
vec4 emb_material_data(uint record, uint index) {
    return index < uint(emb_records[record + 2].z) ? emb_records[record + 4 + index] : vec4(0.0);
}

#endif
