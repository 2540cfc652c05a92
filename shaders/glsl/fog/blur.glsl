// What both passes of the blur share. An invocation reads each cell under its kernel once and makes eight results
// from it, in registers. Upscaling is part of the kernel: those eight results lie over 8 / UPSCALE cells.
#extension GL_EXT_control_flow_attributes : require

layout(constant_id = 0) const int UPSCALE = 1;
// In cells, and even.
layout(constant_id = 1) const int REACH = 0;

const int TILE = 32;
const int RUN = 8;
const int TAPS = RUN / UPSCALE + 2 * REACH;
const int MAX_TAPS = 104;

// Two cells side by side in each texel: (visible, explored) twice.
layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1, rgba8) uniform writeonly image2D target;
// For each tap, its share in each of the eight results.
layout(set = 0, binding = 2) uniform Kernel { vec4 weights[2 * MAX_TAPS]; };
// Column in the low half, row in the high half.
layout(set = 0, binding = 3) readonly buffer Tiles { uint tiles[]; };

// Each row of workgroups takes two tiles, since the largest map has one more tile than a dispatch may have rows.
ivec2 tile_of_workgroup() {
    uint tile = tiles[2 * gl_WorkGroupID.y + gl_WorkGroupID.x % 2];
    return ivec2(tile & 0xffff, tile >> 16);
}

int part_of_tile() {
    return int(gl_WorkGroupID.x / 2);
}
