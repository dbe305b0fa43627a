#version 450
// The source of tint.spv: glslangValidator -V tint.frag -o tint.spv
layout(binding = 0) uniform Style { vec4 tint; };
layout(location = 0) out vec4 color;
void main() { color = tint; }
