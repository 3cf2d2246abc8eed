#version 410 core
// Lets a query count the texels that have an uncoloured node. Only such a node's word has its top bit set.

uniform usampler2D colours;
out uint unused;

void main() {
  uvec4 words = texelFetch(colours, ivec2(gl_FragCoord.xy), 0);
  if ((words.x | words.y | words.z | words.w) < 0x80000000u) discard;
  unused = 0u;
}
