#include <gpuduel/algorithms/select.hpp>
#include <gpuduel/gl.hpp>

#include <bit>

#include "algorithms/select/selection.hpp"
#include "primitives/counter_table.hpp"
#include "primitives/tree_reduction.hpp"
#include "primitives/values.hpp"

namespace gpuduel::gl {
namespace {

/// The key, and then the position.
glm::uvec2 halves_of(Place place) { return {place >> 32, place & 0xffffffffU}; }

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

class QuickSelectJob final : public SelectJob {
 public:
  QuickSelectJob(Workspace& gpu, const Input& shapes)
      : SelectJob(gpu, shapes, {}),
        canvas_(gpu.scratch(list_like("a fragment for each value", shapes.values))),
        lots_(gpu.scratch(
            {.name = "lots", .type = ElementType::u32, .shape = {canvas_.size()}, .packing = rgba})),
        least_lot_(gpu, ElementType::u32, lots_.size(), Reduce::Op::argmin),
        draw_lots_(gpu.program("select/lots.frag", {type_define(shapes.values.type())})),
        count_(gpu.program("select/count.frag", {type_define(shapes.values.type())})) {}

 private:
  Scalar select(Index k) const override {
    return quick_select(k, {.draw = [this](Places places, std::uint32_t seed) { return draw(places, seed); },
                            .count = [this](Places places) { return count(places); }});
  }

  Pass two_sided(const Texture& into, Places places) const {
    return {.into = into,
            .textures = {{"values", values()}},
            .uniforms = {{"count", values().size()},
                         {"first_place", halves_of(places.first)},
                         {"last_place", halves_of(places.last)}}};
  }

  Pivot draw(Places places, std::uint32_t seed) const {
    Pass pass = two_sided(lots_, places);
    pass.uniforms.emplace_back("seed", seed);
    draw_lots_.draw(pass);
    least_lot_.run(lots_);
    const auto position = std::get<Index>(least_lot_.download());
    return {.value = value_at(position), .position = position};
  }

  Index count(Places places) const {
    Pass pass = two_sided(canvas_, places);
    pass.writes_colour = false;
    return count_.count(pass);
  }

  Texture canvas_;
  Texture lots_;
  TreeReduction least_lot_;
  Program draw_lots_;
  Program count_;
};

/// Finds the answer's place a digit at a time, from the highest.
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

void add_select(Registry& registry) {
  const std::string schedule = "gl_backend/algorithms/select.cpp";
  registry.add(variant.job<QuickSelectJob>(
      {"textbook",
       "randomised QuickSelect by two-sided tests and occlusion queries",
       {"shaders/select/two_sided.glsl", "shaders/select/count.frag", "shaders/select/lots.frag", schedule,
        "common/algorithms/select/selection.cpp"}}));
  registry.add(variant.job<RadixSelectJob>({"tuned",
                                            "radix selection: sixteen counts a pass, and hardly any writes",
                                            {"shaders/select/count_digits.frag", schedule}}));
}

}  // namespace gpuduel::gl
