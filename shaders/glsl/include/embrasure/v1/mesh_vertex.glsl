// The vertex stage of a mesh: call emb_emit once from main. Input locations 12 to 15 are the mesh's extra attributes,
// and output locations from 8 up are yours.
//
// Define EMB_NO_CLIP_DISTANCE for a device without shaderClipDistance; GLSL compiled by Embrasure has that done.
#ifndef EMB_MESH_VERTEX_GLSL
#define EMB_MESH_VERTEX_GLSL

#include <embrasure/v1/mesh.glsl>
#include <embrasure/v1/portal.glsl>

layout(location = 0) in vec3 emb_position;
layout(location = 1) in vec3 emb_normal;
layout(location = 5) in vec4 emb_instance_row0;
layout(location = 6) in vec4 emb_instance_row1;
layout(location = 7) in vec4 emb_instance_row2;
layout(location = 8) in vec4 emb_instance_color;
layout(location = 9) in vec4 emb_instance_slice;

layout(location = 0) out vec4 emb_out_position; // w: the distance from a traveller's cut
layout(location = 1) out vec3 emb_out_normal;

#ifdef EMB_PLAIN
layout(location = 2) flat out vec4 emb_out_color;
#else
layout(location = 2) in vec4 emb_uvs;
layout(location = 3) in vec4 emb_tangent;
layout(location = 4) in vec4 emb_color;
layout(location = 10) in vec4 emb_instance_data[2];

layout(location = 2) out vec4 emb_out_color;
layout(location = 3) out vec4 emb_out_uvs;
layout(location = 4) out vec4 emb_out_tangent;
#endif

out gl_PerVertex {
    vec4 gl_Position;
#ifndef EMB_NO_CLIP_DISTANCE
    float gl_ClipDistance[2];
#endif
};

// Places a vertex given in the mesh's own coordinates, and cuts it at the view's exit and at a traveller's portal.
void emb_emit(vec3 position, vec3 normal, vec4 tangent) {
    mat3 rows = mat3(emb_instance_row0.xyz, emb_instance_row1.xyz, emb_instance_row2.xyz);
    vec3 offset = vec3(emb_instance_row0.w, emb_instance_row1.w, emb_instance_row2.w) - emb_view.origin.xyz;
    vec3 relative = position * rows + offset;
    gl_Position = emb_view.clip_from_relative * vec4(relative, 1.0);

    vec4 slice = emb_instance_slice;
    slice.w += dot(slice.xyz, emb_view.origin.xyz);
    float sliced = emb_clip_distance(slice, emb_view.clip_margins, relative);
#ifndef EMB_NO_CLIP_DISTANCE
    gl_ClipDistance[0] = emb_clip_distance(emb_view.clip_plane, emb_view.clip_margins, relative);
    gl_ClipDistance[1] = sliced;
#endif
    emb_out_position = vec4(relative, sliced);
    emb_out_normal = emb_turn_normal(normal, rows);
#ifdef EMB_PLAIN
    emb_out_color = emb_instance_color;
#else
    emb_out_color = emb_instance_color * emb_color;
    emb_out_uvs = emb_uvs;
    emb_out_tangent = vec4(tangent.xyz * rows, determinant(rows) < 0.0 ? -tangent.w : tangent.w);
#endif
}

#endif
