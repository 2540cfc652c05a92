#version 450
#define EMB_MAPPED
#define EMB_NO_CLIP_DISTANCE
#include "vertex.glsl"
