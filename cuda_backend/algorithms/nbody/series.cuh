// The series of the multipole method, after Greengard and Rokhlin (1987). With places as complex numbers, the
// field at z is the conjugate of the sum of m / (source - z). Every series is in units of its disc's radius,
// so that its terms fit floats at any depth of the tree.
#pragma once

#include "algorithms/nbody/job.cuh"
#include "primitives/morton.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::nbody {

struct Complex {
  float re = 0;
  float im = 0;

  __device__ Complex operator-(Complex other) const { return {re - other.re, im - other.im}; }
  __device__ Complex operator*(float factor) const { return {re * factor, im * factor}; }
  __device__ Complex operator*(Complex other) const {
    return {fmaf(re, other.re, -im * other.im), fmaf(re, other.im, im * other.re)};
  }
  __device__ float squared_length() const { return fmaf(re, re, im * im); }
  __device__ Complex inverse() const { return Complex{re, -im} * __fdividef(1, squared_length()); }
};

/// a * b + c
__device__ inline Complex multiply_add(Complex a, Complex b, Complex c) {
  return {fmaf(a.re, b.re, fmaf(-a.im, b.im, c.re)), fmaf(a.re, b.im, fmaf(a.im, b.re, c.im))};
}

__device__ inline Complex multiply_add(Complex a, float b, Complex c) {
  return {fmaf(a.re, b, c.re), fmaf(a.im, b, c.im)};
}

/// The radius of bodies that coincide. Two such discs at neighbouring places are just far enough apart.
inline constexpr float least_radius = 0x1p-27F;

struct alignas(16) Disc {
  Complex centre;
  float radius = 0;
  float inverse_radius = 0;

  __device__ Complex in_radii(Complex place) const { return (place - centre) * inverse_radius; }
};

__device__ inline Disc disc_around(const Box<2>& box) {
  const Complex half = Complex{box.high[0] - box.low[0], box.high[1] - box.low[1]} * 0.5F;
  const float radius = fmaxf(sqrtf(half.squared_length()), least_radius);
  return {{box.low[0] + half.re, box.low[1] + half.im}, radius, 1 / radius};
}

/// In a multipole series, term k is the sum of m * in_radii(source)^k. In a local one, it is the factor of
/// in_radii(z)^k in the sum at z.
struct alignas(16) Series {
  Complex term[most_terms];

  /// Horner's rule.
  __device__ Complex at(Complex x, int terms) const {
    Complex sum;
#pragma unroll
    for (int k = most_terms - 1; k >= 0; --k) {
      if (k < terms) sum = multiply_add(sum, x, term[k]);
    }
    return sum;
  }
};

__device__ inline void add_body(Series& multipole, const Disc& disc, const Body& body) {
  const Complex offset = disc.in_radii({body.x, body.y});
  Complex power{1, 0};
#pragma unroll
  for (Complex& term : multipole.term) {
    term = multiply_add(power, body.mass, term);
    power = power * offset;
  }
}

/// Moves a child's series to its parent's disc, which loses nothing. Pascal's triangle gives the binomials.
__device__ inline void add_child(Series& multipole, const Disc& disc, Series child, const Disc& childs_disc) {
  const float ratio = childs_disc.radius * disc.inverse_radius;
  float power = 1;
#pragma unroll
  for (Complex& term : child.term) {
    term = term * power;
    power *= ratio;
  }
  const Complex shift = disc.in_radii(childs_disc.centre);
#pragma unroll
  for (int row = 1; row < most_terms; ++row) {
#pragma unroll
    for (int k = most_terms - 1; k >= row; --k)
      child.term[k] = multiply_add(child.term[k - 1], shift, child.term[k]);
  }
#pragma unroll
  for (int k = 0; k < most_terms; ++k)
    multipole.term[k] = multiply_add(child.term[k], 1.0F, multipole.term[k]);
}

/// The sum at a place that is at least two radii from the disc's centre.
__device__ inline Complex multipole_at(const Series& multipole, const Disc& disc, Complex place, int terms) {
  const Complex inverse = (disc.centre - place).inverse();
  return multipole.at(inverse * -disc.radius, terms) * inverse;
}

/// With d between the centres, s a source's offset and t a target's, 1 / (d + s - t) is the sum of
/// (t - s)^n / d^(n + 1). This keeps the degrees n below `terms`, and expands each by the binomial theorem.
__device__ inline void add_far_source(Series& local, const Disc& disc, Series source,
                                      const Disc& sources_disc, int terms) {
  const Complex inverse = (sources_disc.centre - disc.centre).inverse();
  const Complex source_ratio = inverse * -sources_disc.radius;
  Series sums;
  Complex power{1, 0};
#pragma unroll
  for (int degree = 0; degree < most_terms; ++degree) {
    if (degree >= terms) break;
    source.term[degree] = source.term[degree] * power;
    power = power * source_ratio;
    int binomial = 1;
#pragma unroll
    for (int k = 0; k <= degree; ++k) {
      sums.term[degree - k] =
          multiply_add(source.term[k], static_cast<float>(binomial), sums.term[degree - k]);
      binomial = binomial * (degree - k) / (k + 1);
    }
  }
  const Complex target_ratio = inverse * disc.radius;
  power = inverse;
#pragma unroll
  for (int k = 0; k < most_terms; ++k) {
    if (k >= terms) break;
    local.term[k] = multiply_add(sums.term[k], power, local.term[k]);
    power = power * target_ratio;
  }
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::nbody
