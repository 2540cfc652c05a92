// Haze by distance.
#ifndef EMB_HAZE_GLSL
#define EMB_HAZE_GLSL

// How much of a surface the haze hides. `eye` is a point, or with `w` zero the direction towards an orthographic one
// that stands at the origin. Beyond portals it is the eye as they have carried it, so the distance is the whole way.
float emb_haze_share(vec4 eye, float density, vec3 position) {
    float way = eye.w != 0.0 ? distance(eye.xyz, position) : max(-dot(eye.xyz, position), 0.0);
    return 1.0 - exp(-density * way);
}

#endif
