#version 450
// A host's own shader, from the plain_ash example. All that portals add to it is the clip distance.

#include <embrasure/v1/portal.glsl>

#include "cube.glsl"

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

void main() {
    vec3 position = cube_corner(gl_VertexIndex);
    gl_Position = box.clip_from_local * vec4(position, 1.0);
    gl_ClipDistance[0] = emb_clip_distance(box.clip_plane, box.clip_margins, position);
    color = box.color;
}
