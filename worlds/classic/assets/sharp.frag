#version 330

in vec2 uv;
flat in float brightness;
uniform sampler2D picture;

out vec4 colour;

void main()
{
  vec3 shown = texture(picture, uv).rgb * brightness;
  // The render target encodes to sRGB, so decode first.
  colour = vec4(mix(shown / 12.92, pow((shown + 0.055) / 1.055, vec3(2.4)), step(0.04045, shown)), 1.0);
}
