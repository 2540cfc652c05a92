#version 450
#include "air.glsl"
