#version 450
#include "facet.glsl"
