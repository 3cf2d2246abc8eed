#include <gpuduel/gl/texture.hpp>

#include <bit>

#include "runtime/storage.hpp"

namespace gpuduel::gl {

const ArrayInfo& Texture::info() const { return storage_->info(); }
int Texture::width() const { return storage_->layout().width(); }
int Texture::height() const { return storage_->layout().height(); }
void Texture::upload(const AnyArray& values) { storage_->upload(values); }
AnyArray Texture::download() const { return storage_->download(); }
void Texture::clear() { storage_->fill(0); }
void Texture::fill(float value) { storage_->fill(std::bit_cast<std::uint32_t>(value)); }
void PingPong::swap() { front_.storage().swap_contents(back_.storage()); }

}  // namespace gpuduel::gl
