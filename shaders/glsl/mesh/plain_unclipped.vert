#version 450
#define EMB_PLAIN
#define EMB_NO_CLIP_DISTANCE
#include "vertex.glsl"
