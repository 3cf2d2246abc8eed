// Jones and Plassmann: rounds of "colour/pick.frag" over all nodes, until a query finds none uncoloured.
#include <algorithm>
#include <cstdint>
#include <variant>

#include "algorithms/colour/order.hpp"
#include "core/plain_job.hpp"
#include "primitives/sparse_rows.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::colour {

struct Textbook final : PlainJob<Colouring, Workspace> {
  using PlainJob::PlainJob;

  /// The most neighbours that a node looks at in one round.
  static constexpr Index most_turns = 4096;

  Index nodes = shapes.graph.rows();
  SparseRows neighbours{gpu, shapes.neighbours(), SparseRows::Values::ones};
  PingPong colours = gpu.ping_pong(
      {.name = "colours", .type = ElementType::i32, .shape = {nodes}, .as_bits = true}, Role::output);
  PingPong progress = gpu.ping_pong(word_list("progress", 4 * nodes, rgba));
  Texture keys = gpu.scratch(word_list("keys", 2 * nodes, rg));
  Program start = gpu.program("colour/start.frag");
  Program pick = gpu.program("colour/pick.frag");
  Program uncoloured = gpu.program("colour/uncoloured.frag");
  TreeReduction highest{gpu, ElementType::i32, nodes, Reduce::Op::max, by_pairs};
  std::int32_t count = 0;
  Array<std::int64_t> ids;

  void upload(const Input& input) override {
    neighbours.upload(input.neighbours());
    ids = input.graph.ids();
  }

  void compute() override {
    const Index turns = std::min(neighbours.longest() + 1, most_turns);
    start.draw({.into = {colours.front(), keys},
                .textures = neighbours.textures(),
                .uniforms = with_order(shapes, {{"nodes", nodes}})});
    progress.front().clear();
    for (Index round = 1, left = nodes; left > 0; ++round) {
      decline_if_too_slow(round, neighbours);
      pick.draw({.into = {colours.back(), progress.back()},
                 .textures = neighbours.textures(
                     {{"keys", keys}, {"colours", colours.front()}, {"last_progress", progress.front()}}),
                 .uniforms = {{"nodes", nodes}, {"turns", turns}},
                 .turns = turns});
      colours.swap();
      progress.swap();
      left = uncoloured.count(
          {.into = colours.back(), .textures = {{"colours", colours.front()}}, .writes_colour = false});
    }
    highest.run(colours.front());
    count = std::get<std::int32_t>(highest.download()) + 1;
  }

  Output download() override {
    return {.colours = colours.front().download<std::int32_t>(), .count = count, .ids = ids};
  }
};

Variant textbook() {
  return variant.job<Textbook>({"textbook", "in rounds, a node picks once its earlier neighbours have"});
}

}  // namespace gpuduel::gl::colour
