// Arrays of f32, i32 or u32, which shaders read as bits; see shaders/common/value.glsl.
#pragma once

#include <gpuduel/gl.hpp>

namespace gpuduel::gl {

inline Defines::value_type type_define(ElementType type) {
  static_assert(ElementType::f32 == ElementType{0} && ElementType::i32 == ElementType{2} &&
                ElementType::u32 == ElementType{3});
  return {"TYPE", static_cast<Index>(type)};
}

/// A list with the type and the size of `values`.
inline TextureSpec list_like(std::string name, const AnyArray& values, Packing packing = {}) {
  return {.name = std::move(name),
          .type = values.type(),
          .shape = {values.size()},
          .packing = packing,
          .as_bits = true};
}

inline TextureSpec word_list(std::string name, Index count, Packing packing = {}) {
  return {.name = std::move(name), .type = ElementType::u32, .shape = {count}, .packing = packing};
}

inline TextureSpec integer_list(std::string name, Index count, Packing packing = {}) {
  return {.name = std::move(name), .type = ElementType::i32, .shape = {count}, .packing = packing};
}

/// Floats that a shader reads and writes as their bits, as TreeReduction needs them.
inline TextureSpec float_bits_list(std::string name, Index count, Packing packing = {}) {
  return {.name = std::move(name), .shape = {count}, .packing = packing, .as_bits = true};
}

}  // namespace gpuduel::gl
