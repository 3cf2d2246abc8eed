// Radix selection: finds the answer's place four bits at a time, from the highest.
#include <bit>

#include "algorithms/select/job.hpp"
#include "primitives/counter_table.hpp"

namespace gpuduel::gl::select {
namespace {

class RadixSelectJob final : public SelectJob {
 public:
  RadixSelectJob(Workspace& gpu, const Input& shapes)
      : SelectJob(gpu, shapes, rgba),
        counters_(gpu, ceil_div(shapes.values.size(), 4 * texels_per_fragment), 1),
        count_digits_(gpu.program("select/count_digits.frag", {type_define(shapes.values.type())})) {}

 private:
  static constexpr Index texels_per_fragment = 63;
  static constexpr int digit_bits = 4;

  /// The answer is the k-th of the places that have these digits.
  struct Search {
    Index k;
    Place known_bits = 0;
    Place known_digits = 0;
  };

  Scalar select(Index k) const override {
    Search search{.k = k};
    for (int shift = 64 - digit_bits; shift >= 32; shift -= digit_bits) find_digit(search, shift);
    const Key key = halves_of(search.known_digits).x;
    const ElementType type = values().info().type;
    if (type != ElementType::f32 || !is_shared_by_floats(key))
      return with_32_bit_type(type, [key]<class T>(T) -> Scalar { return value_of_key<T>(key); });

    const Index position_bits = round_up(std::bit_width<Place>(values().size() - 1), digit_bits);
    for (Index shift = position_bits - digit_bits; shift >= 0; shift -= digit_bits) find_digit(search, shift);
    return value_at(halves_of(search.known_digits).y);
  }

  void find_digit(Search& search, Index shift) const {
    count_digits_.draw({.into = counters_.cells(),
                        .textures = {{"values", values()}},
                        .uniforms = {{"count", values().size()},
                                     {"fragments", counters_.rows()},
                                     {"known_bits", halves_of(search.known_bits)},
                                     {"known_digits", halves_of(search.known_digits)},
                                     {"in_position", shift < 32},
                                     {"shift", shift % 32}},
                        .turns = 5 * texels_per_fragment});
    counters_.add_rows();
    const Array<std::uint32_t> counts = counters_.download_totals();
    Index digit = 0;
    while (digit < cell_size - 1 && counts[digit] < search.k) search.k -= counts[digit++];
    search.known_bits |= Place{cell_size - 1} << shift;
    search.known_digits |= static_cast<Place>(digit) << shift;
  }

  CounterTable counters_;
  Program count_digits_;
};

}  // namespace

Variant tuned() {
  return variant.job<RadixSelectJob>(
      {"tuned", "radix selection: sixteen counts a pass, and hardly any writes"});
}

}  // namespace gpuduel::gl::select
