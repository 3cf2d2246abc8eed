#pragma once

#include "primitives/values.hpp"

namespace gpuduel::gl::compact {

/// One entry of the running counts, as a texture of its own.
class Count {
 public:
  explicit Count(Workspace& gpu)
      : pick_(gpu.program("compact/count.frag")), count_(gpu.output(word_list("count", 1))) {}

  void pick(const Texture& kept_so_far, Index index) const {
    const int channels = kept_so_far.info().packing.channels;
    pick_.draw({.into = count_,
                .textures = {{"kept_so_far", kept_so_far}},
                .uniforms = {{"texel", index / channels}, {"channel", index % channels}}});
  }

  Index download() const { return count_.download<std::uint32_t>()[0]; }

 private:
  Program pick_;
  Texture count_;
};

}  // namespace gpuduel::gl::compact
