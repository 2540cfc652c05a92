#version 450
// Morphs and skins a mesh, in one pose for each row of groups. `Rig::deform` does the same on the CPU.

layout(local_size_x = 64) in;

// 1: positions, with a normal for each triangle, which is then what an invocation does; 2: normals too; 3: and tangents.
layout(constant_id = 0) const uint CHANNELS = 2;
const uint STRIDE = CHANNELS == 3 ? 10 : 6;

// Four vectors for each `RigVertex`, then the targets' deltas.
layout(set = 0, binding = 0, std430) readonly buffer Rig { uvec4 rig[]; };
// For each: whether it is skinned, the morph weights, and three rows for each joint.
layout(set = 0, binding = 1, std430) readonly buffer Poses { vec4 poses[]; };
layout(set = 0, binding = 2, std430) writeonly buffer Result { float result[]; };

layout(push_constant) uniform Job {
    uint vertex_count;
    uint target_count;
    uint pose_length;
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
};

vec3 unit_or_up(vec3 vector) {
    float squared = dot(vector, vector);
    return squared > 0.0 ? vector * inversesqrt(squared) : vec3(0.0, 1.0, 0.0);
}

Vertex deformed(uint index) {
    uint pose = gl_WorkGroupID.y * pose_length;
    uvec4 first = rig[4 * index], second = rig[4 * index + 1];
    Vertex vertex = Vertex(uintBitsToFloat(first.xyz), uintBitsToFloat(second.xyz), uintBitsToFloat(rig[4 * index + 2]));
    for (uint target = 0; target < target_count; target++) {
        float weight = poses[pose + 1 + target / 4][target % 4];
        if (weight != 0.0) {
            uint delta = 4 * vertex_count + (target * vertex_count + index) * CHANNELS;
            vertex.position += uintBitsToFloat(rig[delta].xyz) * weight;
            if (CHANNELS > 1) vertex.normal += uintBitsToFloat(rig[delta + 1].xyz) * weight;
            if (CHANNELS > 2) vertex.tangent.xyz += uintBitsToFloat(rig[delta + 2].xyz) * weight;
        }
    }
    if (poses[pose].x != 0.0) {
        uvec4 rows = pose + 1 + (target_count + 3) / 4 + 3 * uvec4(first.w & 0xffff, first.w >> 16, second.w & 0xffff, second.w >> 16);
        vec4 weights = uintBitsToFloat(rig[4 * index + 3]);
        mat3x4 skin = mat3x4(0.0);
        for (int joint = 0; joint < 4; joint++) {
            skin += mat3x4(poses[rows[joint]], poses[rows[joint] + 1], poses[rows[joint] + 2]) * weights[joint];
        }
        mat3 turn = mat3(skin), cofactors = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
        vertex.position = vec4(vertex.position, 1.0) * skin;
        vertex.normal = vertex.normal * cofactors * (dot(turn[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
        vertex.tangent.xyz = vertex.tangent.xyz * turn;
    }
    return vertex;
}

void store(uint index, vec3 position, vec3 normal, vec4 tangent) {
    uint at = (gl_WorkGroupID.y * vertex_count + index) * STRIDE;
    for (int axis = 0; axis < 3; axis++) {
        result[at + axis] = position[axis];
        result[at + 3 + axis] = normal[axis];
    }
    for (int axis = 0; axis < 4 && CHANNELS == 3; axis++) {
        result[at + 6 + axis] = tangent[axis];
    }
}

void main() {
    uint index = gl_GlobalInvocationID.x * (CHANNELS == 1 ? 3 : 1);
    if (index >= vertex_count) {
        return;
    }
    Vertex vertex = deformed(index);
    if (CHANNELS == 1) {
        vec3 second = deformed(index + 1).position, third = deformed(index + 2).position;
        vertex.normal = cross(second - vertex.position, third - vertex.position);
        store(index + 1, second, unit_or_up(vertex.normal), vec4(0.0));
        store(index + 2, third, unit_or_up(vertex.normal), vec4(0.0));
    }
    store(index, vertex.position, unit_or_up(vertex.normal), vertex.tangent);
}
