#version 410 core
// Copies a variant's texture, however it is packed, into one with a word to a texel.

#include "common/fold.glsl"

// SAMPLED is a value of gl::Sampled.
#if SAMPLED == 1
#define SAMPLER isampler2D
#define ARRAY_SAMPLER isampler2DArray
#define BITS(value) uint(value)
#elif SAMPLED == 2
#define SAMPLER usampler2D
#define ARRAY_SAMPLER usampler2DArray
#define BITS(value) (value)
#else
#define SAMPLER sampler2D
#define ARRAY_SAMPLER sampler2DArray
#define BITS(value) floatBitsToUint(value)
#endif

#if PLANES == 1
uniform SAMPLER source;
#define TEXEL(place, plane) texelFetch(source, place, 0)
#else
uniform ARRAY_SAMPLER source;
#define TEXEL(place, plane) texelFetch(source, ivec3(place, plane), 0)
#endif

uniform uint count;
out uint word;

void main() {
#if IS_GRID
  ivec2 cell = ivec2(gl_FragCoord.xy);
  word = BITS(TEXEL(cell / ivec2(CHANNELS, PLANES), cell.y % PLANES)[cell.x % CHANNELS]);
#else
  int index = int(min(OWN_INDEX, count - 1u));
  int texel = index / CHANNELS;
  int place = texel / PLANES;
  int fold = textureSize(source, 0).x;  // The variant's, which need not be this pass's.
  word = BITS(TEXEL(ivec2(place % fold, place / fold), texel % PLANES)[index % CHANNELS]);
#endif
}
