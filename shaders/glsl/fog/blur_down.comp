#version 450
// Blurs and upscales along the columns, two columns at a time.
#include "blur.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

void main() {
    ivec2 tile = tile_of_workgroup();
    ivec2 local = ivec2(gl_LocalInvocationID.xy);
    ivec2 first = ivec2(tile.x * TILE / 2 + local.x, (tile.y * UPSCALE + part_of_tile()) * TILE + local.y * RUN);
    ivec2 last_source = textureSize(source, 0) - 1;
    if (first.x > last_source.x) return;

    mat4 upper = mat4(0.0);
    mat4 lower = mat4(0.0);
    int top = first.y / UPSCALE - REACH;
    [[unroll]] for (int tap = 0; tap < TAPS; ++tap) {
        vec4 cells = texelFetch(source, ivec2(first.x, clamp(top + tap, 0, last_source.y)), 0);
        upper += outerProduct(cells, weights[2 * tap]);
        lower += outerProduct(cells, weights[2 * tap + 1]);
    }

    int rows_left = imageSize(target).y - first.y;
    [[unroll]] for (int i = 0; i < RUN; ++i) {
        if (i < rows_left) imageStore(target, first + ivec2(0, i), i < 4 ? upper[i % 4] : lower[i % 4]);
    }
}
