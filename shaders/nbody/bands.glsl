// Fragments are shaded in small squares, and each waits for the slowest. So sorted bodies run down the columns of bands
// of BAND rows, and a square holds neighbours, whose walks are nearly the same.

int position_at(ivec2 texel) { return texel.y / BAND * BAND * FOLD + texel.x * BAND + texel.y % BAND; }
ivec2 texel_in_bands(int position) {
  return ivec2(position / BAND % FOLD, position / (BAND * FOLD) * BAND + position % BAND);
}
