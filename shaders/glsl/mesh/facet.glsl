// The vertex stage of a mesh whose triangles each have one colour: it is unlit, or matte and flat under the sun alone.
// Shading is done here, so that a fragment only writes, and no triangle is set up to interpolate anything.
#include <embrasure/private/mesh.glsl>
#include <embrasure/v1/portal.glsl>

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 5) in uint place;

layout(location = 0) flat out vec4 facet_color;

out gl_PerVertex {
    // A later pass must find the depths that an earlier one left.
    invariant vec4 gl_Position;
#ifndef EMB_NO_CLIP_DISTANCE
    float gl_ClipDistance[1];
#endif
};

void main() {
    mat3x4 placed = mat3x4(emb_stored_instance(place, 0), emb_stored_instance(place, 1), emb_stored_instance(place, 2));
    vec3 offset = vec3(placed[0].w, placed[1].w, placed[2].w) - emb_view.origin.xyz;
    mat3 rows = emb_face_eye(mat3(placed), offset);
    vec3 relative = position * rows + offset;
    gl_Position = emb_view.clip_from_relative * vec4(relative, 1.0);
#ifndef EMB_NO_CLIP_DISTANCE
    gl_ClipDistance[0] = emb_clip_distance(emb_view.clip_plane, emb_view.clip_margins, relative);
#endif

    if (EMB_DEPTH_ONLY) {
        return;
    }
    vec4 color = emb_stored_instance(place, 3) * emb_material.base_color;
    if (EMB_LIT) {
        vec3 facing = emb_turn_normal(normal, rows);
        vec3 sun = emb_view.sun_color.rgb * max(dot(facing, emb_view.to_sun.xyz), 0.0);
        color.rgb = emb_material.emissive.rgb + color.rgb * (emb_diffuse_surround(facing) + sun);
    }
    facet_color = emb_for_attachment(color);
}
