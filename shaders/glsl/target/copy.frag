#version 450
// Copies pixels where a transfer cannot: into a multisampled image, or one that is only an attachment.

layout(set = 0, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;

void main() {
    color = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
}
