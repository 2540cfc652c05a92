#version 450
#define OWNED
#define MULTISAMPLED
#include "screen.glsl"
