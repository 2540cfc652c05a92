#version 450
// Blurs and upscales along the rows, and writes the finished texture.
#include "blur.glsl"

layout(local_size_x = 4, local_size_y = 16) in;

// Whether the blur is kept from lightening a cell.
layout(constant_id = 2) const bool CONTAINED = false;

// The cells before any blur, packed as `source` is.
layout(set = 0, binding = 4) uniform sampler2D shades;

vec2 shade_of(ivec2 cell) {
    cell = clamp(cell, ivec2(0), imageSize(target) / UPSCALE - 1);
    vec4 pair = texelFetch(shades, ivec2(cell.x / 2, cell.y), 0);
    return cell.x % 2 == 0 ? pair.xy : pair.zw;
}

// The most that a texel may show, given its cell's shade, the shades of the three cells that it is nearest to, and how
// far towards them it lies. That falls to the darker shade on the border between two cells, and cuts across corners.
vec2 ceiling(vec2 own, vec2 beside, vec2 over, vec2 diagonal, vec2 towards) {
    vec2 blend = mix(mix(own, beside, towards.x), mix(over, diagonal, towards.x), towards.y);
    vec2 darkest = min(min(own, beside), min(over, diagonal));
    return clamp(2.0 * blend - max(max(own, beside), max(over, diagonal)), darkest, own);
}

// How far a texel is from its cell's centre, in cells.
float off_center(int texel) {
    return (float(texel % UPSCALE) + 0.5) / float(UPSCALE) - 0.5;
}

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

    // The cells under the run and one more at each end, in its own row and in the nearer of the next.
    vec2 own_row[RUN + 2];
    vec2 next_row[RUN + 2];
    float down = off_center(first.y);
    if (CONTAINED) {
        [[unroll]] for (int i = 0; i < RUN / UPSCALE + 2; ++i) {
            ivec2 cell = first / UPSCALE + ivec2(i - 1, 0);
            own_row[i] = shade_of(cell);
            next_row[i] = UPSCALE == 1 ? own_row[i] : shade_of(cell + ivec2(0, down < 0.0 ? -1 : 1));
        }
    }

    [[unroll]] for (int i = 0; i < RUN; ++i) {
        vec2 sight = i < 4 ? left[i % 4] : right[i % 4];
        if (CONTAINED) {
            int own = i / UPSCALE + 1;
            int next = own + int(sign(off_center(i)));
            vec2 towards = abs(vec2(off_center(i), down));
            sight = min(sight, ceiling(own_row[own], own_row[next], next_row[own], next_row[next], towards));
            sight.x = min(sight.x, sight.y);
        }
        // Alpha is how dark a minimap is here.
        vec4 texel = vec4(sight, 0.0, 1.0 - 0.5 * (sight.x + sight.y));
        if (first.x + i < size.x) imageStore(target, first + ivec2(i, 0), texel);
    }
}
