// A texture's side is limited, so a long list is folded into rows of FOLD texels. The checker defines FOLD.

// The index that this fragment writes. In the last row it may lie past the end of the list.
// It is a macro so that a vertex shader, which has no gl_FragCoord, can include this file too.
#define own_index() (int(gl_FragCoord.y) * FOLD + int(gl_FragCoord.x))

ivec2 texel_at(int i) { return ivec2(i % FOLD, i / FOLD); }

// What lies outside a texture differs between drivers. These read the same rubbish on all of them.
const uint unset_bits = 0xffdead7fu;
bool is_in_texture(int i, ivec2 size) { return i >= 0 && i < size.x * size.y; }

// Value i of a list.
float at(sampler2D list, int i) {
  return is_in_texture(i, textureSize(list, 0)) ? texelFetch(list, texel_at(i), 0).r : uintBitsToFloat(unset_bits);
}
int at(isampler2D list, int i) {
  return is_in_texture(i, textureSize(list, 0)) ? texelFetch(list, texel_at(i), 0).r : int(unset_bits);
}
uint at(usampler2D list, int i) {
  return is_in_texture(i, textureSize(list, 0)) ? texelFetch(list, texel_at(i), 0).r : unset_bits;
}

// Texel i of a list with two channels.
ivec2 pair_at(isampler2D list, int i) {
  return is_in_texture(i, textureSize(list, 0)) ? texelFetch(list, texel_at(i), 0).rg : ivec2(unset_bits);
}
