#version 450
// One mip level from the level above, in which each texel counts by its alpha.

layout(set = 0, binding = 0) uniform sampler2D above;

layout(location = 0) out vec4 color;

vec4 texel(ivec2 place) {
    return texelFetch(above, clamp(place, ivec2(0), textureSize(above, 0) - 1), 0);
}

void main() {
    vec2 size = vec2(textureSize(above, 0)), middle = gl_FragCoord.xy * size / max(floor(size / 2.0), 1.0) - 0.5;
    ivec2 first = ivec2(floor(middle));
    vec3 plain = vec3(0.0);
    vec4 weighted = vec4(0.0);
    for (int corner = 0; corner < 4; corner++) {
        ivec2 place = first + ivec2(corner & 1, corner >> 1);
        vec2 shares = 1.0 - abs(vec2(place) - middle);
        vec4 value = texel(place);
        plain += value.rgb * (shares.x * shares.y);
        weighted += vec4(value.rgb, 1.0) * (value.a * shares.x * shares.y);
    }
    float alpha = weighted.a;
    // A transparent texel takes the colour of its neighbours, since a filter will mix it with them.
    if (alpha == 0.0) {
        for (int around = 0; around < 16; around++) {
            vec4 value = texel(first - 1 + ivec2(around & 3, around >> 2));
            weighted += vec4(value.rgb, 1.0) * value.a;
        }
    }
    color = vec4(weighted.a > 0.0 ? weighted.rgb / weighted.a : plain, alpha);
}
