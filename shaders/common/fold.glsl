// A texture's side is limited, so a long list is folded into rows of FOLD texels.

ivec2 texel_of(uint index) { return ivec2(index % uint(FOLD), index / uint(FOLD)); }
uint index_of(ivec2 texel) { return uint(texel.y) * uint(FOLD) + uint(texel.x); }

vec4 fetch(sampler2D list, uint index) { return texelFetch(list, texel_of(index), 0); }
ivec4 fetch(isampler2D list, uint index) { return texelFetch(list, texel_of(index), 0); }
uvec4 fetch(usampler2D list, uint index) { return texelFetch(list, texel_of(index), 0); }

// The index of the texel that this fragment writes. The last row may reach past the end of the list.
#define OWN_INDEX index_of(ivec2(gl_FragCoord.xy))
