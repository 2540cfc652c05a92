#version 450
#define MULTISAMPLED
#include "tone.glsl"
