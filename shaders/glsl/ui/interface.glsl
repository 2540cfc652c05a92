// What the stages of the built-in canvas shader share. Custom materials see embrasure/v1/canvas.glsl instead.

// Each batch gets a pipeline that does no more than the batch needs. `CanvasVariant` fills these in.
layout(constant_id = 0) const uint CLIPS = 0;  // 0, 1, 2, or 3 for any more
layout(constant_id = 1) const uint TEXELS = 0; // none, atlas, straight sRGB and linear, premultiplied sRGB and linear
layout(constant_id = 2) const uint BLEND = 0;  // normal, additive, premultiplied, replace
layout(constant_id = 3) const bool DISCARDS = false;
layout(constant_id = 4) const bool LINEAR_TARGET = false;
layout(constant_id = 5) const bool IN_WORLD = false;
layout(constant_id = 7) const bool POLYGON = false;
layout(constant_id = 8) const bool INTRICATE_CLIPS = true; // soft, elliptical, skewed or in perspective
layout(constant_id = 10) const int COVERAGE_SHIFT = 0;     // log2 of the coverage image's width, or 0 for no coverage
layout(constant_id = 11) const uint SHADING = 0;           // of the paint, as shading.glsl reads it
layout(constant_id = 12) const uint SHADING_TEXELS = 0;
layout(constant_id = 13) const uint FADE = 0;              // of the soft mask
layout(constant_id = 14) const uint FADE_TEXELS = 0;

const uint NO_TEXELS = 0, ATLAS = 1, STRAIGHT_SRGB = 2, STRAIGHT_LINEAR = 3, PREMULTIPLIED_LINEAR = 5;
const uint ADDITIVE = 1, PREMULTIPLIED = 2, REPLACE = 3;

// The length of a shading's record: its matrix, its translation and range, two values, and a cone.
const uint SHADING_WORDS = 5;

layout(push_constant) uniform Canvas {
    mat4 clip_from_canvas;
    vec3 clip_line;
    float alpha_cutoff;
    vec4 eye;
    vec4 haze;
} canvas;

layout(set = 0, binding = 0, std430) readonly buffer Records {
    vec4 records[];
};

// A rounded rectangle, in a space where it is centred and its corners are circles.
struct Clip {
    vec4 rows;  // of the matrix from canvas pixels to that space
    vec4 place; // that transform's translation, then half the length of the straight edges
    vec4 edge;  // softness in pixels across and down; the corner radius plus one, negated for a hole; the next clip
};

Clip load_clip(uint record) {
    return Clip(records[record], records[record + 1], records[record + 2]);
}
