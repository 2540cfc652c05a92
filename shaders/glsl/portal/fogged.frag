#version 450
#define FOGGED
#include "air.glsl"
