#version 450
// A host's own shader, from the plain_ash example. All that portals add to it is the clip distance.

#include <embrasure/v1/portal.glsl>

layout(push_constant) uniform Box {
    mat4 clip_from_local;
    vec4 clip_plane; // the view's, in the box's coordinates
    vec4 color;
    vec2 clip_margins;
} box;

layout(location = 0) flat out vec4 color;

out gl_PerVertex {
    vec4 gl_Position;
    float gl_ClipDistance[1];
};

// Bits 0, 1 and 2 of a corner say whether it is at the high end of x, y and z.
const int CORNERS[36] = int[](
    0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6);

void main() {
    vec3 position = vec3((ivec3(CORNERS[gl_VertexIndex]) >> ivec3(0, 1, 2)) & 1) - 0.5;
    gl_Position = box.clip_from_local * vec4(position, 1.0);
    gl_ClipDistance[0] = emb_clip_distance(box.clip_plane, box.clip_margins, position);
    color = box.color;
}
