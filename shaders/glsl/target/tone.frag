#version 450
#include "tone.glsl"
