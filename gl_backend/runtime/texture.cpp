#include <gpuduel/gl/texture.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "runtime/storage.hpp"

namespace gpuduel::gl {

float rounded(float value, Precision precision) {
  if (precision == Precision::byte)
    return value > 0 ? static_cast<float>(std::nearbyint(std::min(value, 1.0F) * 255.0)) / 255 : 0;
  if (precision == Precision::full || value == 0 || !std::isfinite(value)) return value;
  // A half has ten bits after its first, and its normal numbers run from 2^-14 to 65,504.
  const float unit = std::ldexp(1.0F, std::max(std::ilogb(value), -14) - 10);
  const float nearest = std::nearbyint(value / unit) * unit;
  return std::abs(nearest) > 65504 ? std::copysign(std::numeric_limits<float>::infinity(), value) : nearest;
}

const ArrayInfo& Texture::info() const { return storage_->info(); }
int Texture::width() const { return storage_->layout().width(); }
int Texture::height() const { return storage_->layout().height(); }
void Texture::upload(const AnyArray& values) { storage_->upload(values); }
AnyArray Texture::download() const { return storage_->download(); }
void Texture::clear() { storage_->fill(0); }
void Texture::fill(float value) { storage_->fill(std::bit_cast<std::uint32_t>(value)); }
void PingPong::swap() { front_.storage().swap_contents(back_.storage()); }

}  // namespace gpuduel::gl
