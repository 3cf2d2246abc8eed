#pragma once

#include <array>
#include <functional>
#include <vector>

#include <gpuduel/gl/workspace.hpp>

#include "viewer/scene.hpp"
#include "viewer/view.hpp"

namespace gpuduel::viewer {

/// Throws DeviceError, saying why, unless CUDA can write into OpenGL's textures.
void require_interop(Device& gl, Device& cuda);

/// Both sides' fields in plain textures, a word to a texel, and where they differ.
class Comparison {
 public:
  Comparison(const Sides& sides, std::vector<Field> fields, Transfer transfer);

  /// Fetches the fields from the sides' runs, and compares them on the OpenGL device.
  void refresh();
  /// Takes a scene's own values and verdicts instead.
  void refresh(const BoundedValues& values);

  const std::vector<Field>& fields() const { return fields_; }
  const gl::Texture& words(std::size_t side, std::size_t field) const { return mirrors_[side][field].words; }
  /// Not zero for an element at which any field differs.
  const gl::Texture& differences() const { return differences_; }

  Index value_count() const { return std::ssize(fields_) * differences_.size(); }
  Index differing_count() const { return differing_count_; }
  bool is_bounded() const { return is_bounded_; }
  /// The bytes that have passed through host memory on their way to the textures.
  Index host_bytes() const { return host_bytes_; }

  Scalar value(std::size_t side, std::size_t field, Index element) const;

 private:
  struct Mirror {
    gl::Texture words;
    /// Set where CUDA writes the texture itself.
    std::function<void(const DeviceArray&)> write_by_interop;
  };

  gl::Texture plain_texture(const Field& field);
  void fetch(Mirror& mirror, const std::shared_ptr<DeviceArray>& array);
  void unpack(const gl::Texture& words, const gl::Texture& packed);

  const Sides& sides_;
  std::vector<Field> fields_;
  gl::Workspace gpu_;
  std::array<std::vector<Mirror>, 2> mirrors_;
  gl::Texture differences_;
  gl::Program compare_;
  Index differing_count_ = 0;
  bool is_bounded_ = false;
  Index host_bytes_ = 0;
};

}  // namespace gpuduel::viewer
