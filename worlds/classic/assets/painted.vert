#version 330

in vec4 vertex;
in vec2 uv0;
uniform mat4 worldviewproj_matrix;

out gl_PerVertex { vec4 gl_Position; };
out vec2 uv;
flat out float brightness;

void main()
{
  gl_Position = worldviewproj_matrix * vertex;
  uv = uv0;
  brightness = 1.0;
}
