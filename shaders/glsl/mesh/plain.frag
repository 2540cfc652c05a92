#version 450
#define EMB_PLAIN
#include "fragment.glsl"
