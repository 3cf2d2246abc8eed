// Rounds cover all nodes, four to a fragment, for as long as they make progress: "colour/pick_four.frag" for
// a mesh, and "colour/pick_earliest.frag" for longer lists.
// Hubs, and the long chains of nodes that wait for them, are left to rounds over lists.
#include <cstdint>
#include <variant>

#include "algorithms/colour/listed_rounds.hpp"
#include "core/plain_job.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::colour {

struct Tuned final : PlainJob<Colouring, Workspace> {
  using PlainJob::PlainJob;

  /// A place in any shorter list fits WAIT_BITS in "colour/state.glsl".
  static constexpr Index hub_degree = 128;
  static constexpr Index most_mean_degree_of_a_mesh = 6;

  Index nodes = shapes.graph.rows();
  SparseRows neighbours{gpu, shapes.neighbours(), SparseRows::Values::ones, rgba};
  PingPong states = gpu.ping_pong(
      {.name = "colours", .type = ElementType::i32, .shape = {nodes}, .packing = rgba, .as_bits = true},
      Role::output);
  Program start = gpu.program("colour/start_four.frag");
  Program pick_four = gpu.program("colour/pick_four.frag", {{"HUB_DEGREE", hub_degree}});
  Program pick_earliest = gpu.program("colour/pick_earliest.frag");
  Program uncoloured = gpu.program("colour/uncoloured.frag");
  ListedRounds listed_rounds{gpu, neighbours, shapes};
  TreeReduction highest{gpu, ElementType::i32, nodes, Reduce::Op::max};
  std::int32_t count = 0;
  Array<std::int64_t> ids;

  void upload(const Input& input) override {
    neighbours.upload(input.neighbours());
    ids = input.graph.ids();
  }

  /// Returns how many texels still have an uncoloured node.
  Index run_three_rounds(const Program& pick) {
    for (int round = 0; round < 3; ++round) {
      pick.draw({.into = states.back(),
                 .textures = neighbours.textures({{"states", states.front()}}),
                 .uniforms = with_order(shapes, {{"rows", nodes}}),
                 .turns = 4 * (hub_degree + 1)});
      states.swap();
    }
    return uncoloured.count(
        {.into = states.back(), .textures = {{"colours", states.front()}}, .writes_colour = false});
  }

  void compute() override {
    start.draw({.into = states.front(),
                .textures = neighbours.textures(),
                .uniforms = with_order(shapes, {{"rows", nodes}})});
    Index left = ceil_div(nodes, 4);
    const bool has_hubs = neighbours.longest() >= hub_degree;
    const bool tries_all_four = has_hubs || neighbours.entries() <= most_mean_degree_of_a_mesh * nodes;
    bool goes_on = true;
    for (Index round = 3; goes_on && left > 0; round += 3) {
      const Index before = left;
      left = run_three_rounds(tries_all_four ? pick_four : pick_earliest);
      // With many neighbours each, it takes some rounds before all four nodes of any texel have a colour.
      goes_on = has_hubs ? 8 * left <= 7 * before : left < before || round < neighbours.longest();
    }
    if (left > 0) listed_rounds.finish(states.front());
    highest.run(states.front());
    count = std::get<std::int32_t>(highest.download()) + 1;
  }

  Output download() override {
    return {.colours = states.front().download<std::int32_t>(), .count = count, .ids = ids};
  }
};

Variant tuned() {
  return variant.job<Tuned>(
      {"tuned", "four nodes to a fragment; then transform feedback keeps only the uncoloured"});
}

}  // namespace gpuduel::gl::colour
