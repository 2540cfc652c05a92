#version 450
// Blurs and upscales along the rows, and writes the finished texture.
#include "blur.glsl"

layout(local_size_x = 4, local_size_y = 16) in;

void main() {
    ivec2 part = ivec2(part_of_tile() % UPSCALE * TILE, part_of_tile() / UPSCALE * 16);
    ivec2 first = tile_of_workgroup() * TILE * UPSCALE + part + ivec2(gl_LocalInvocationID.xy) * ivec2(RUN, 1);
    ivec2 size = imageSize(target);
    if (first.y >= size.y) return;

    mat4x2 left = mat4x2(0.0);
    mat4x2 right = mat4x2(0.0);
    int start = first.x / UPSCALE / 2 - REACH / 2;
    int last_source = textureSize(source, 0).x - 1;
    [[unroll]] for (int pair = 0; pair < TAPS / 2; ++pair) {
        int x = start + pair;
        vec4 cells = texelFetch(source, ivec2(clamp(x, 0, last_source), first.y), 0);
        // Beyond either end the outermost cell goes on, not the outermost pair.
        vec2 even = x > last_source ? cells.zw : cells.xy;
        vec2 odd = x < 0 ? cells.xy : cells.zw;
        left += outerProduct(even, weights[4 * pair]) + outerProduct(odd, weights[4 * pair + 2]);
        right += outerProduct(even, weights[4 * pair + 1]) + outerProduct(odd, weights[4 * pair + 3]);
    }

    [[unroll]] for (int i = 0; i < RUN; ++i) {
        vec2 sight = i < 4 ? left[i % 4] : right[i % 4];
        // Alpha is how dark a minimap is here.
        vec4 texel = vec4(sight, 0.0, 1.0 - 0.5 * (sight.x + sight.y));
        if (first.x + i < size.x) imageStore(target, first + ivec2(i, 0), texel);
    }
}
