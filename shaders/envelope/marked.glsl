// Takes the functions that are marked for a tile, in their order, to the shader's own `try_function`.

#include "envelope/tile.glsl"

uniform usampler2D masks;
uniform int masks_per_tile;

void try_function(vec4 function);

void try_32(uint bits, uint first) {
  for (; bits != 0u; bits &= bits - 1u) try_function(fetch(functions, first + uint(findLSB(bits))));
}

void try_marked(ivec2 tile) {
  for (int i = 0; i < masks_per_tile; ++i) {
    uvec4 mask = texelFetch(masks, ivec2(tile.x * masks_per_tile + i, tile.y), 0);
    if (mask == uvec4(0u)) continue;
    for (int word = 0; word < 4; ++word) try_32(mask[word], first_function + uint(128 * i + 32 * word));
  }
}
