// The vertex stage of a mesh.
//
// EMB_STORED reads the instance from the world's table, not from attributes. EMB_MAPPED leaves out vertex colours and
// tangents, and EMB_PLAIN texture coordinates too.
#ifndef EMB_MESH_VERTEX_GLSL
#define EMB_MESH_VERTEX_GLSL

#include <embrasure/private/mesh.glsl>
#include <embrasure/v1/portal.glsl>

layout(location = 0) in vec3 emb_position;
layout(location = 1) in vec3 emb_normal;

#ifdef EMB_STORED
layout(location = 5) in uint emb_instance_place;
#define emb_instance_row0 emb_stored_instance(emb_instance_place, 0)
#define emb_instance_row1 emb_stored_instance(emb_instance_place, 1)
#define emb_instance_row2 emb_stored_instance(emb_instance_place, 2)
#define emb_instance_color emb_stored_instance(emb_instance_place, 3)
#define emb_instance_slice (EMB_SLICED ? emb_stored_instance(emb_instance_place, 4) : vec4(0.0, 0.0, 0.0, 1e9))
#else
layout(location = 5) in vec4 emb_instance_row0;
layout(location = 6) in vec4 emb_instance_row1;
layout(location = 7) in vec4 emb_instance_row2;
layout(location = 8) in vec4 emb_instance_color;
layout(location = 9) in vec4 emb_instance_slice;
#ifndef EMB_PLAIN
layout(location = 10) in vec4 emb_instance_data[2];
#endif
#endif

layout(location = 0) out vec4 emb_out_position; // w: the distance from a traveller's cut
layout(location = 1) out vec3 emb_out_normal;

#if defined(EMB_PLAIN) || defined(EMB_MAPPED)
layout(location = 2) flat out vec4 emb_out_color;
#else
layout(location = 3) in vec4 emb_tangent;
layout(location = 4) in vec4 emb_color;
layout(location = 2) out vec4 emb_out_color;
layout(location = 4) out vec4 emb_out_tangent;
#endif

#ifndef EMB_PLAIN
layout(location = 2) in vec4 emb_uvs;
layout(location = 3) out vec4 emb_out_uvs;
#endif

out gl_PerVertex {
    // A later pass must find the depths that an earlier one left.
    invariant vec4 gl_Position;
#ifndef EMB_NO_CLIP_DISTANCE
    float gl_ClipDistance[2];
#endif
};

// Places a vertex given in the mesh's own coordinates, and cuts it at the view's exit and at a traveller's portal.
void emb_emit(vec3 position, vec3 normal, vec4 tangent) {
    mat3x4 placed = mat3x4(emb_instance_row0, emb_instance_row1, emb_instance_row2);
    vec3 offset = vec3(placed[0].w, placed[1].w, placed[2].w) - emb_view.origin.xyz;
    mat3 rows = emb_face_eye(mat3(placed), offset);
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
#ifndef EMB_PLAIN
    emb_out_uvs = emb_uvs;
#endif
#if defined(EMB_PLAIN) || defined(EMB_MAPPED)
    emb_out_color = emb_instance_color;
#else
    emb_out_color = emb_instance_color * emb_color;
    emb_out_tangent = vec4(tangent.xyz * rows, determinant(rows) < 0.0 ? -tangent.w : tangent.w);
#endif
}

#endif
