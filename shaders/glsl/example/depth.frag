#version 450
// For a depth prepass. SwiftShader ignores clip distances in a pipeline that has no fragment stage.

void main() {}
