// `SkyPush` in Rust.
layout(push_constant) uniform View {
    mat3x4 direction_from_ndc; // in the panorama's own frame
    vec4 tint;
    float intensity;
    float far_depth;
};
