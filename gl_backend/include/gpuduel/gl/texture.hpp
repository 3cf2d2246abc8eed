#pragma once

#include <memory>
#include <string>
#include <utility>

#include <gpuduel/array.hpp>
#include <gpuduel/workspace.hpp>

namespace gpuduel::gl {

class Storage;

/// What `texture` gives between the centres of texels.
enum class Filter { nearest, linear };

/// What `texture` gives outside the texture.
enum class Wrap { repeat, clamp, mirror };

/// How floats are stored: in 32 bits, in 16, or as a byte from 0 to 1. The host sees f32 in each case.
enum class Precision { full, half, byte };

/// The nearest value that a texture of this precision holds. Uploads are rounded so.
float rounded(float value, Precision precision);

/// A shape of two dimensions keeps its rows. Any other is a list, folded into rows of FOLD texels; see
/// shaders/common/fold.glsl. With several planes, a shader samples a `sampler2DArray` and writes one output
/// for each plane, and a list's texel t lies in plane t % planes.
struct TextureSpec {
  std::string name;
  /// f32 is sampled as floats, i32 as signed and the rest as unsigned words, the low word first.
  ElementType type = ElementType::f32;
  Shape shape;
  Packing packing;
  /// Sample unsigned words whatever the type: one shader then serves f32, i32 and u32, and keeps every bit.
  bool as_bits = false;
  /// Treat a shape of two dimensions as a list too.
  bool folded = false;
  /// Adds a buffer of the same size, so that Program::capture can fill this list. It may not have planes.
  bool captures = false;
  /// The shape is H × W × C, with the packing's C channels, and the texture W texels by H.
  bool channels_last = false;
  /// Anything but `full` and `nearest` is for floats only.
  Precision precision = Precision::full;
  Filter filter = Filter::nearest;
  Wrap wrap = Wrap::repeat;
  /// For a `sampler2DRect`, whose coordinates count texels. It always clamps, and may not have planes.
  bool rectangle = false;
};

/// Owns a texture, which a pass may sample or draw into.
class Texture {
 public:
  explicit Texture(std::shared_ptr<Storage> storage) : storage_(std::move(storage)) {}
  ~Texture() = default;
  Texture(Texture&&) noexcept = default;
  Texture& operator=(Texture&&) noexcept = default;

  const ArrayInfo& info() const;

  /// The number of values.
  Index size() const { return element_count(info().shape); }

  /// In texels.
  int width() const;
  int height() const;

  void upload(const AnyArray& values);
  AnyArray download() const;

  template <Element T>
  Array<T> download() const {
    return download().as<T>();
  }

  /// Sets every word to zero, before a pass that blends or scatters.
  void clear();

  /// Sets every value of a float texture or a depth buffer.
  void fill(float value);

  /// For the runtime.
  Storage& storage() const { return *storage_; }

 private:
  std::shared_ptr<Storage> storage_;
};

/// Two textures that trade places, because a pass may not sample its own target.
class PingPong {
 public:
  PingPong(Texture front, Texture back) : front_(std::move(front)), back_(std::move(back)) {}

  /// The newest values.
  Texture& front() { return front_; }
  /// The next target.
  Texture& back() { return back_; }

  /// Only the contents move: the front keeps its name and role.
  void swap();

 private:
  Texture front_;
  Texture back_;
};

}  // namespace gpuduel::gl
