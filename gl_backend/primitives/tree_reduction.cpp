#include "primitives/tree_reduction.hpp"

#include <algorithm>

#include "numerics/extreme.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl {
namespace {

/// As in shaders/reduce/operation.glsl.
enum class Operation { float_sum, integer_sum, product, least, greatest };

Operation operation_for(Reduce::Op op, ElementType type) {
  if (op == Reduce::Op::sum) return type == ElementType::f32 ? Operation::float_sum : Operation::integer_sum;
  if (op == Reduce::Op::product) return Operation::product;
  return seeks_largest(op) ? Operation::greatest : Operation::least;
}

ElementType partial_type(Operation operation, ElementType type) {
  if (operation == Operation::float_sum || operation == Operation::product) return ElementType::f32;
  return operation == Operation::integer_sum && type == ElementType::i32 ? ElementType::i64
                                                                         : ElementType::u64;
}

Defines defines_for(Reduce::Op op, ElementType type, bool is_first, Packing packing = {}) {
  // Only the first pass sees values, so all types share the later one.
  return {{"OP", static_cast<Index>(operation_for(op, type))},
          {"FIRST", is_first ? 1 : 0},
          {"PLANES", packing.planes},
          type_define(is_first ? type : ElementType::u32)};
}

}  // namespace

TreeReduction::TreeReduction(Workspace& gpu, ElementType type, Index count, Reduce::Op op,
                             const TreeMethod& method)
    : type_(type),
      count_(count),
      op_(op),
      first_pass_(gpu.program(method.shader, defines_for(op, type, true, method.packing))),
      later_pass_(gpu.program(method.shader, defines_for(op, type, false))) {
  const ElementType partial = partial_type(operation_for(op, type), type);
  Index texels = ceil_div(count, method.packing.channels);
  do {
    const bool reads_planes = levels_.empty() && method.packing.planes > 1;
    texels = std::max<Index>(
        ceil_div(texels, reads_planes ? method.packing.planes : method.texels_per_fragment), 1);
    const TextureSpec level{.name = texels == 1 ? "value" : "partials",
                            .type = partial,
                            .shape = {texels},
                            .packing = size_of(partial) == 8 ? rg : Packing{},
                            .as_bits = true};
    levels_.push_back(texels == 1 ? gpu.output(level) : gpu.scratch(level));
  } while (texels > 1);
}

const Texture& TreeReduction::run(const Texture& values) const {
  first_pass_.draw(
      {.into = levels_.front(), .textures = {{"source", values}}, .uniforms = {{"count", count_}}});
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    const Texture& below = levels_[level - 1];
    later_pass_.draw(
        {.into = levels_[level], .textures = {{"source", below}}, .uniforms = {{"count", below.size()}}});
  }
  return levels_.back();
}

Scalar TreeReduction::download() const {
  const Scalar last = levels_.back().download().at(0);
  if (op_ == Reduce::Op::sum || op_ == Reduce::Op::product) return last;
  return with_32_bit_type(type_,
                          [&]<class T>(T) { return unpack_extreme<T>(std::get<std::uint64_t>(last), op_); });
}

}  // namespace gpuduel::gl
