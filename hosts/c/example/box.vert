#version 450
#extension GL_GOOGLE_include_directive : require
// The engine's own shader. All that portals add to it is the clip distance.

#include "embrasure/v1/portal.glsl"

layout(push_constant) uniform Box {
    mat4 clip_from_world;
    vec4 clip_plane;
    vec2 clip_margins;
    float shape[9]; // centre, size and linear colour
} box;

layout(location = 0) out vec3 position;
layout(location = 1) flat out vec3 normal;
layout(location = 2) flat out vec3 albedo;

out gl_PerVertex {
    vec4 gl_Position;
    float gl_ClipDistance[1];
};

// Bits 0, 1 and 2 of a corner say whether it is at the high end of x, y and z.
const int CORNERS[36] = int[](
    0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6);

vec3 triple(int first) {
    return vec3(box.shape[first], box.shape[first + 1], box.shape[first + 2]);
}

void main() {
    int face = gl_VertexIndex / 6;
    position = triple(0) + triple(3) * (vec3((ivec3(CORNERS[gl_VertexIndex]) >> ivec3(0, 1, 2)) & 1) - 0.5);
    normal = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 == 0 ? -1.0 : 1.0);
    albedo = triple(6);
    gl_Position = box.clip_from_world * vec4(position, 1.0);
    gl_ClipDistance[0] = emb_clip_distance(box.clip_plane, box.clip_margins, position);
}
