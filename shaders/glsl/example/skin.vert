#version 450
// A custom vertex stage that skins a mesh, from the skinning example.

#include <embrasure/v1/mesh_vertex.glsl>

// The mesh's first two extra attributes.
layout(location = 12) in vec4 joints;
layout(location = 13) in vec4 weights;

// The material's parameters.
layout(set = 3, binding = 0) readonly buffer Skeleton { mat4 bones[]; };

void main() {
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; i++) {
        skin += bones[int(joints[i])] * weights[i];
    }
    // Each object may swell by an amount of its own.
    vec3 position = emb_position + emb_normal * emb_instance_data[0].x;
    emb_emit((skin * vec4(position, 1.0)).xyz, mat3(skin) * emb_normal, emb_tangent);
}
