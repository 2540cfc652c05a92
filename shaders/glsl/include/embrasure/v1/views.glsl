// What a pixel shows, for a pass over the screen while the views are open. Declares no bindings.
//
//     layout(set = 0, binding = 0) readonly buffer Views { EmbViewRecord views[]; }; // Prepared::view_records
//
//     EmbViewRecord view = views[texelFetch(stencil, pixel, 0).r]; // less any reserved bits
//     float depth = texelFetch(depths, pixel, 0).r;
//     if (!emb_view_is_empty(view, depth)) {
//         vec3 position = emb_view_position(view, gl_FragCoord.xy, depth);
//     }
#ifndef EMBRASURE_V1_VIEWS_GLSL
#define EMBRASURE_V1_VIEWS_GLSL

struct EmbViewRecord {
    mat4 relative_from_pixel; // Embrasure's own
    vec3 origin;              // where the camera stands in this view's space
    float scale;              // that space's units for each of the camera's own
    vec4 eye;                 // Embrasure's own
    float far_depth;
    uint space;
    uint level;
    uint parent;              // the id of the view that it is seen in; the camera's own has itself
};

// Whether nothing was drawn there.
bool emb_view_is_empty(EmbViewRecord view, float depth) {
    return depth == view.far_depth;
}

// The position less the view's origin, which keeps its precision far from the world's. `pixel` is as gl_FragCoord.
vec3 emb_view_offset(EmbViewRecord view, vec2 pixel, float depth) {
    vec4 offset = view.relative_from_pixel * vec4(pixel, depth - view.far_depth, 1.0);
    return offset.xyz / offset.w;
}

// The position in the view's space.
vec3 emb_view_position(EmbViewRecord view, vec2 pixel, float depth) {
    return view.origin + emb_view_offset(view, pixel, depth);
}

// The unit direction from there towards the eye, in the view's space.
vec3 emb_view_to_eye(EmbViewRecord view, vec2 pixel, float depth) {
    return normalize(view.eye.xyz - emb_view_offset(view, pixel, depth) * view.eye.w);
}

// The whole way from the eye, through every portal, in the camera's own units.
float emb_view_distance(EmbViewRecord view, vec2 pixel, float depth) {
    vec3 offset = emb_view_offset(view, pixel, depth);
    return (view.eye.w != 0.0 ? distance(view.eye.xyz, offset) : -dot(view.eye.xyz, offset)) / view.scale;
}

#endif
