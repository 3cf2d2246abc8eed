#include "primitives/matrix.hpp"

namespace gpuduel::gl {
namespace {

Texture allocate_padded(Workspace& gpu, Role role, TextureSpec spec) {
  spec.shape = {round_up(spec.shape[0], spec.packing.planes), round_up(spec.shape[1], spec.packing.channels)};
  if (spec.folded) spec.shape = {spec.shape[0] * spec.shape[1]};
  return role == Role::input ? gpu.input(spec) : gpu.output(spec);
}

}  // namespace

Matrix::Matrix(Workspace& gpu, Role role, const TextureSpec& spec)
    : shape_(spec.shape),
      folded_(spec.folded),
      texture_(allocate_padded(gpu, role, spec)),
      blocks_(ceil_div(shape_[1], spec.packing.channels), ceil_div(shape_[0], spec.packing.planes)) {}

void Matrix::upload(const AnyArray& values) {
  texture_.upload(needs_repacking() ? repacked(values, true) : values);
}

AnyArray Matrix::download() const {
  return needs_repacking() ? repacked(texture_.download(), false) : texture_.download();
}

AnyArray Matrix::repacked(const AnyArray& from, bool for_texture) const {
  const Index channels = texture_.info().packing.channels;
  const Index planes = texture_.info().packing.planes;
  const auto place_of = [&](Index row, Index column) {
    if (!folded_) return row * blocks_.x * channels + column;
    const Index block = row / planes * blocks_.x + column / channels;
    return (block * planes + row % planes) * channels + column % channels;
  };

  const Shape& shape = for_texture ? texture_.info().shape : shape_;
  return with_32_bit_type(from.type(), [&]<class T>(T) {
    const Array<T> values = from.as<T>();
    std::vector<T> moved(element_count(shape));
    for (Index row = 0; row < shape_[0]; ++row) {
      for (Index column = 0; column < shape_[1]; ++column) {
        const Index plain = row * shape_[1] + column;
        const Index packed = place_of(row, column);
        moved[for_texture ? packed : plain] = values[for_texture ? plain : packed];
      }
    }
    return AnyArray(shape, std::move(moved));
  });
}

}  // namespace gpuduel::gl
