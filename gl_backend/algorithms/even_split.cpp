#include <gpuduel/algorithms/even_split.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>

#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl {
namespace {

struct Method {
  const char* shader;
  /// A fragment tries at most 2^widest_range masks, so that its loops stay short.
  int widest_range;
  Index turns_per_mask;
};

constexpr Method by_fresh_sums{"even_split/each_mask.frag", 9, EvenSplit::max_weights + 1};
constexpr Method by_gray_code{"even_split/gray_code.frag", 14, 1};

/// Each pass tries a batch of masks, a reduction finds its winner, and one fragment keeps the best so far.
template <const Method& method>
class SplitJob final : public Job<EvenSplit> {
 public:
  SplitJob(Workspace& gpu, const Input& shapes)
      : count_(static_cast<int>(shapes.weights.size())),
        range_bits_(std::clamp(count_ - fragment_bits, narrowest_range, method.widest_range)),
        ranges_(ceil_div(Index{1} << count_, Index{1} << range_bits_)),
        fragments_(std::min(ranges_, Index{1} << fragment_bits)),
        differences_(
            gpu.scratch({.name = "least differences", .type = ElementType::u32, .shape = {fragments_}})),
        offsets_(gpu.scratch({.name = "best offsets", .type = ElementType::u32, .shape = {fragments_}})),
        best_(
            gpu.ping_pong({.name = "mask and sums", .type = ElementType::u32, .shape = {4}, .packing = rgba},
                          Role::output)),
        argmin_(gpu, ElementType::u32, fragments_, Reduce::Op::argmin, by_pairs),
        search_(gpu.program(method.shader)),
        keep_best_(gpu.program("even_split/keep_best.frag")) {}

  /// So few values travel as a uniform.
  void upload(const Input& input) override {
    weights_ = input.weights.to_vector();
    weights_.resize(EvenSplit::max_weights);
  }

  void compute() override {
    for (Index first = 0; first < ranges_; first += fragments_) {
      const std::vector<Uniform> uniforms{
          {"weights", weights_}, {"count", count_}, {"range_bits", range_bits_}, {"first_range", first}};
      search_.draw({.into = {differences_, offsets_},
                    .uniforms = uniforms,
                    .turns = (method.turns_per_mask << range_bits_) + other_turns});
      keep_best_.draw({.into = best_.back(),
                       .textures = {{"winner", argmin_.run(differences_)},
                                    {"offsets", offsets_},
                                    {"earlier", best_.front()}},
                       .uniforms = uniforms,
                       .turns = other_turns});
      best_.swap();
    }
  }

  Output download() override {
    const Array<std::uint32_t> words = best_.front().template download<std::uint32_t>();
    const Array<std::int32_t> sums{static_cast<std::int32_t>(words[2]), static_cast<std::int32_t>(words[3])};
    return {.difference = std::abs(Index{sums[0]} - sums[1]),
            .mask = std::uint64_t{words[1]} << 32 | words[0],
            .sums = sums};
  }

 private:
  static constexpr int fragment_bits = 17;
  static constexpr int narrowest_range = 5;
  static constexpr Index other_turns = 3 * EvenSplit::max_weights;

  int count_;
  int range_bits_;
  Index ranges_;
  Index fragments_;
  std::vector<std::int32_t> weights_;
  Texture differences_;
  Texture offsets_;
  PingPong best_;
  TreeReduction argmin_;
  Program search_;
  Program keep_best_;
};

}  // namespace

void add_even_split(Registry& registry) {
  const std::string keep_best = "shaders/even_split/keep_best.frag";
  const std::string weights = "shaders/even_split/weights.glsl";
  const std::string schedule = "gl_backend/algorithms/even_split.cpp";
  registry.add(variant.job<SplitJob<by_fresh_sums>>(
      {"textbook",
       "a fresh sum for each mask",
       {"shaders/even_split/each_mask.frag", keep_best, weights, schedule}}));
  registry.add(variant.job<SplitJob<by_gray_code>>(
      {"tuned",
       "a table for the low bits, and a Gray code for the rest",
       {"shaders/even_split/gray_code.frag", keep_best, weights, schedule}}));
}

}  // namespace gpuduel::gl
