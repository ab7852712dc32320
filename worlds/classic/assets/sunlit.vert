#version 330

in vec4 vertex;
in vec2 uv0;
uniform mat4 worldviewproj_matrix;
in vec3 normal;
uniform mat4 world_matrix;

out gl_PerVertex { vec4 gl_Position; };
out vec2 uv;
flat out float brightness;

void main()
{
  gl_Position = worldviewproj_matrix * vertex;
  uv = uv0;
  brightness = 0.4 + max(dot(mat3(world_matrix) * normal, vec3(0.388, -0.078, 0.6)), 0.0);
}
