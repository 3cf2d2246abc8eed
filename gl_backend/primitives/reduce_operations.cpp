#include "primitives/reduce_operations.hpp"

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

}  // namespace

Defines ReduceOperation::first_defines() const {
  return {{"OP", static_cast<Index>(operation_for(op, type))}, {"FIRST", 1}, type_define(type)};
}

Defines ReduceOperation::later_defines() const {
  // These passes see no values, so all types share one program.
  return {{"OP", static_cast<Index>(operation_for(op, type))}, {"FIRST", 0}, type_define(ElementType::u32)};
}

TextureSpec ReduceOperation::partials(const char* name, Index count) const {
  const ElementType partial = partial_type(operation_for(op, type), type);
  return {.name = name,
          .type = partial,
          .shape = {count},
          .packing = size_of(partial) == 8 ? rg : Packing{},
          .as_bits = true};
}

Scalar ReduceOperation::download(const Texture& last) const {
  const Scalar result = last.download().at(0);
  if (op == Reduce::Op::sum || op == Reduce::Op::product) return result;
  return with_32_bit_type(type,
                          [&]<class T>(T) { return unpack_extreme<T>(std::get<std::uint64_t>(result), op); });
}

}  // namespace gpuduel::gl
