// What the shaders of the deferred example share.

#ifndef LIGHTING_ONLY
layout(push_constant) uniform Solid {
    mat4 clip_from_world;
    vec4 clip_plane;
    vec3 center;
    uint color;
    vec3 size;
    uint space;
    vec2 clip_margins;
} solid;
#endif

// Each room has a lamp of its own, so a pixel is lit rightly only if its position and its space are right.
vec3 lit(vec3 color, vec3 position, vec3 normal, uint space) {
    vec3 to_lamp = (space == 0 ? vec3(0.0, 3.0, -2.0) : vec3(-1.0, 2.6, 3.5)) - position;
    vec3 lamp = space == 0 ? vec3(9.0, 7.5, 6.0) : vec3(7.0, 9.0, 12.0);
    return color * (0.08 + lamp * max(dot(normal, normalize(to_lamp)), 0.0) / (2.0 + dot(to_lamp, to_lamp)));
}
