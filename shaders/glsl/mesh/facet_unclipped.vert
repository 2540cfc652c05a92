#version 450
#define EMB_NO_CLIP_DISTANCE
#include "facet.glsl"
