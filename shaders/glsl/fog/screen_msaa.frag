#version 450
#define MULTISAMPLED
#include "screen.glsl"
