// Cutting at a portal's plane, for any shader. Declares no bindings.
#ifndef EMB_PORTAL_GLSL
#define EMB_PORTAL_GLSL

// The value for gl_ClipDistance at a vertex. `plane` and `margins` are a view's `clip_plane` and `clip_margins`.
//
// A plain dot product would leave surfaces that lie in the plane to rounding, and a crack where a floor runs through.
// So a vertex in the plane or behind it stays negative, and edges that cross it go on a little.
float emb_clip_distance(vec4 plane, vec2 margins, vec3 position) {
    float ahead = dot(plane.xyz, position) + plane.w;
    return ahead > margins.x ? ahead + margins.y : min(ahead + margins.y, -1e-12);
}

#endif
