#version 450
#define EMB_MAPPED
#include "fragment.glsl"
