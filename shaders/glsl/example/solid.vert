#version 450

#include <embrasure/v1/color.glsl>
#include <embrasure/v1/portal.glsl>

#include "cube.glsl"
#include "solid.glsl"

layout(location = 0) flat out vec4 color;
layout(location = 1) flat out vec3 normal;
layout(location = 2) out vec3 position;

out gl_PerVertex {
    // The prepass and the G-buffer must get the very same depths.
    invariant vec4 gl_Position;
    float gl_ClipDistance[1];
};

void main() {
    int face = gl_VertexIndex / 6;
    normal = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 == 0 ? -1.0 : 1.0);
    position = solid.center + solid.size * cube_corner(gl_VertexIndex);
    color = unpackUnorm4x8(solid.color);
    color.rgb = emb_srgb_to_linear(color.rgb);
    gl_Position = solid.clip_from_world * vec4(position, 1.0);
    gl_ClipDistance[0] = emb_clip_distance(solid.clip_plane, solid.clip_margins, position);
}
