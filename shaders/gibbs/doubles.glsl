// GLSL can add and multiply doubles, but it has neither textures nor logarithms of them, and may divide roughly.

#include "common/exact.glsl"

uvec4 pack_pair(dvec2 pair) { return uvec4(unpackDouble2x32(pair.x), unpackDouble2x32(pair.y)); }
dvec2 unpack_pair(uvec4 words) { return dvec2(packDouble2x32(words.xy), packDouble2x32(words.zw)); }

const double ODD_RECIPROCALS[10] = double[](1.0lf, 1.0lf / 3.0lf, 1.0lf / 5.0lf, 1.0lf / 7.0lf, 1.0lf / 9.0lf,
                                            1.0lf / 11.0lf, 1.0lf / 13.0lf, 1.0lf / 15.0lf, 1.0lf / 17.0lf, 1.0lf / 19.0lf);

// Splits x into 2^e m with m near 1, and sums the series of log m = 2 atanh((m - 1) / (m + 1)).
double double_log(double x) {
  uvec2 words = unpackDouble2x32(x);
  int exponent = (int(words.y) - 0x3fe6a09e) >> 20;  // That is the high word of the root of a half.
  double m = packDouble2x32(uvec2(words.x, int(words.y) - (exponent << 20)));
  double s = (m - 1.0lf) * reciprocal(m + 1.0lf);
  double series = 0.0lf;
  for (int i = 9; i >= 0; --i) series = series * (s * s) + ODD_RECIPROCALS[i];
  return 2.0lf * s * series + double(exponent) * 0.69314718055994531lf;
}

// Stirling's series, from eight further on.
double log_gamma(double x) {
  double skipped = x;
  for (int i = 1; i < 8; ++i) skipped *= x + double(i);
  double far = x + 8.0lf;
  double r = reciprocal(far);
  double series = r * (1.0lf / 12.0lf - r * r * (1.0lf / 360.0lf - r * r * (1.0lf / 1260.0lf - r * r / 1680.0lf)));
  return (far - 0.5lf) * double_log(far) - far + 0.91893853320467274lf + series - double_log(skipped);
}
