#version 450
#define OWNED
#include "screen.glsl"
