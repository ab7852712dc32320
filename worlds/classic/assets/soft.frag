#version 330

in vec2 uv;
flat in float brightness;
uniform sampler2D picture;

out vec4 colour;

void main()
{
  // The competition's panels are blurred by mip-mapping, which these materials lack. This blurs as much.
  vec2 size = vec2(textureSize(picture, 0));
  vec2 stride = 0.8 * max(length(dFdx(uv) * size), length(dFdy(uv) * size)) / size;
  vec3 shown = vec3(0.0);
  for (int i = -1; i <= 1; i++)
    for (int j = -1; j <= 1; j++)
      shown += (2 - abs(i)) * (2 - abs(j)) * texture(picture, clamp(uv + stride * vec2(i, j), 0.002, 0.998)).rgb;
  shown *= brightness / 16.0;
  // The render target encodes to sRGB, so decode first.
  colour = vec4(mix(shown / 12.92, pow((shown + 0.055) / 1.055, vec3(2.4)), step(0.04045, shown)), 1.0);
}
