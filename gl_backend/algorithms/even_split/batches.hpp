// The passes around a shader that tries a range of masks.
#pragma once

#include <gpuduel/algorithms/even_split.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/plain_job.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::even_split {

/// Each pass tries a batch of masks, a reduction finds its winner, and one fragment keeps the best so far. A
/// fragment tries at most 2^widest_range masks, so that its loops stay short.
template <int widest_range>
struct InBatches : PlainJob<EvenSplit, Workspace> {
  using PlainJob::PlainJob;

  static constexpr int fragment_bits = 17;
  static constexpr int narrowest_range = 5;
  static constexpr Index other_turns = 3 * EvenSplit::max_weights;

  int count = static_cast<int>(shapes.weights.size());
  int range_bits = std::clamp(count - fragment_bits, narrowest_range, widest_range);
  Index ranges = ceil_div(Index{1} << count, Index{1} << range_bits);
  Index fragments = std::min(ranges, Index{1} << fragment_bits);
  std::vector<std::int32_t> weights;
  Texture differences =
      gpu.scratch({.name = "least differences", .type = ElementType::u32, .shape = {fragments}});
  Texture offsets = gpu.scratch({.name = "best offsets", .type = ElementType::u32, .shape = {fragments}});
  PingPong best = gpu.ping_pong(
      {.name = "mask and sums", .type = ElementType::u32, .shape = {4}, .packing = rgba}, Role::output);
  TreeReduction argmin{gpu, ElementType::u32, fragments, Reduce::Op::argmin, by_pairs};
  Program keep_best = gpu.program("even_split/keep_best.frag");

  /// So few values travel as a uniform.
  void upload(const Input& input) final {
    weights = input.weights.to_vector();
    weights.resize(EvenSplit::max_weights);
  }

  void try_all_masks(const Program& search, Index turns_per_mask) {
    for (Index first = 0; first < ranges; first += fragments) {
      const std::vector<Uniform> uniforms{
          {"weights", weights}, {"count", count}, {"range_bits", range_bits}, {"first_range", first}};
      search.draw({.into = {differences, offsets},
                   .uniforms = uniforms,
                   .turns = (turns_per_mask << range_bits) + other_turns});
      keep_best.draw(
          {.into = best.back(),
           .textures = {{"winner", argmin.run(differences)}, {"offsets", offsets}, {"earlier", best.front()}},
           .uniforms = uniforms,
           .turns = other_turns});
      best.swap();
    }
  }

  Output download() final {
    const Array<std::uint32_t> words = best.front().template download<std::uint32_t>();
    const Array<std::int32_t> sums{static_cast<std::int32_t>(words[2]), static_cast<std::int32_t>(words[3])};
    return {.difference = std::abs(Index{sums[0]} - sums[1]),
            .mask = std::uint64_t{words[1]} << 32 | words[0],
            .sums = sums};
  }
};

}  // namespace gpuduel::gl::even_split
