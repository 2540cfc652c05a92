#version 450
#include "screen.glsl"
