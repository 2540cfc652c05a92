//! The shaders of the canvas.
