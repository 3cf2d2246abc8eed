// Gamma draws in float, by the method of Marsaglia and Tsang (2000). cuda_backend/algorithms/gibbs/gamma.cuh is the twin.
#include "common/philox.glsl"

uniform uvec2 seed;

// The four uniforms in (0, 1] of one attempt at one draw.
vec4 randoms_of(uvec4 counter) { return (vec4(philox(counter, seed)) + 0.5) * (1.0 / 4294967296.0); }

// Box and Muller's. A GPU's log may be a hair above 0.
float normal_of(vec4 randoms) { return sqrt(max(-2.0 * log(randoms.x), 0.0)) * cos(6.2831853 * (randoms.y - 0.5)); }

// Tries for a Gamma(shape, 1) draw with shape >= 1, and gives 0 if it is rejected.
float try_gamma(float shape, vec4 randoms) {
  float d = shape - 1.0 / 3.0;
  float t = normal_of(randoms) * inversesqrt(9.0 * d);
  float root = 1.0 + t;
  // log(1 + t) less its first three terms. The usual test cancels them in floats, which fails at large shapes.
  float rest = abs(t) < 0.125 ? (t * t) * (t * t) * (-0.25 + t * (0.2 + t * (-1.0 / 6.0 + t * (1.0 / 7.0))))
                              : log(root) + t * (-1.0 + t * (0.5 - t * (1.0 / 3.0)));
  return root > 0.0 && log(randoms.z) < 3.0 * d * rest ? d * root * root * root : 0.0;
}

// The draw and its log, which is right even where the draw is too small for a float. Under one attempt in
// twenty fails.
vec2 draw_gamma(float shape, float rate, uvec3 counter) {
  bool is_boosted = shape < 1.0;
  vec4 randoms = vec4(1.0);
  float drawn = 0.0;
  for (uint attempt = 0u; drawn == 0.0 && attempt < 32u; ++attempt) {
    randoms = randoms_of(uvec4(counter, attempt));
    drawn = try_gamma(is_boosted ? shape + 1.0 : shape, randoms);
  }
  drawn /= rate;
  if (!is_boosted) return vec2(drawn, log(drawn));

  // Gamma(shape) is Gamma(shape + 1) times a uniform to the power of 1 / shape.
  float its_log = log(drawn) + min(log(randoms.w), 0.0) / shape;
  return vec2(its_log < -87.0 ? 0.0 : exp(its_log), its_log);
}
