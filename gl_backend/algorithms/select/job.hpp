#pragma once

#include <gpuduel/algorithms/select.hpp>

#include "algorithms/select/selection.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl::select {

/// The key, and then the position.
inline glm::uvec2 halves_of(Place place) { return {place >> 32, place & 0xffffffffU}; }

/// The values and the answer, which both variants have alike.
class SelectJob : public Job<Select> {
 public:
  SelectJob(Workspace& gpu, const Input& shapes, Packing packing)
      : k_(shapes.k_or_median()),
        values_(gpu.input(list_like("values", shapes.values, packing))),
        picked_(
            gpu.scratch({.name = "one value", .type = shapes.values.type(), .shape = {1}, .as_bits = true})),
        pick_(gpu.program("select/pick.frag")) {}

  void upload(const Input& input) final { values_.upload(input.values); }
  void compute() final { answer_ = select(k_); }
  Output download() final { return {.value = answer_}; }

 protected:
  virtual Scalar select(Index k) const = 0;

  const Texture& values() const { return values_; }

  Scalar value_at(Index position) const {
    const int channels = values_.info().packing.channels;
    pick_.draw({.into = picked_,
                .textures = {{"values", values_}},
                .uniforms = {{"texel", position / channels}, {"channel", position % channels}}});
    return picked_.download().at(0);
  }

 private:
  Index k_;
  Texture values_;
  Texture picked_;
  Program pick_;
  Scalar answer_;
};

}  // namespace gpuduel::gl::select
