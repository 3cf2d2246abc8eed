// In-lists are cut into pieces of 32. "pagerank/step_four.frag" joins them, and writes the next ranks and
// shares of four nodes. Nothing else as long as the ranks is written in an iteration.
#include <cstdint>
#include <variant>

#include <gpuduel/algorithms/pagerank.hpp>

#include "core/plain_job.hpp"
#include "primitives/segmented_reduction.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::pagerank {

struct Tuned final : PlainJob<PageRank, Workspace> {
  using PlainJob::PlainJob;

  Index nodes = shapes.graph.rows();
  float even_rank = static_cast<float>(1.0 / static_cast<double>(nodes));
  SparseRows in_lists{gpu, shapes.in_lists(), SparseRows::Values::ones, rgba};
  Texture out_starts = gpu.input(list_like("out-starts", shapes.out_lists().starts(), rgba));
  PingPong ranks = gpu.ping_pong({.name = "ranks", .shape = {nodes}, .packing = rgba}, Role::output);
  PingPong shares = gpu.ping_pong({.name = "shares", .shape = {nodes}, .packing = rgba});
  Texture parts_per_edge = gpu.scratch({.name = "parts per edge", .shape = {nodes}, .packing = rgba});
  // These have a sum for every 16 nodes.
  Texture dangling = gpu.scratch(float_bits_list("dangling ranks", ceil_div(nodes, 16), rgba));
  Texture changes = gpu.scratch(float_bits_list("changes", dangling.size(), rgba));

  SegmentedReduction received{gpu, in_lists, SegmentedReduction::Op::sum, "pagerank/pieces.frag"};
  Program start = gpu.program("pagerank/start_four.frag");
  Program step = gpu.program("pagerank/step_four.frag", received.defines());
  Program begin_totals = gpu.program("pagerank/totals.frag");
  TreeReduction sum{gpu, ElementType::f32, dangling.size(), Reduce::Op::sum};

  std::int32_t iterations = 0;
  Array<std::int64_t> ids;

  void upload(const Input& input) override {
    in_lists.upload(input.in_lists());
    out_starts.upload(input.out_lists().starts());
    ids = input.graph.ids();
  }

  void add_up_by_16(const Texture& last_ranks) {
    begin_totals.draw({.into = {dangling, changes},
                       .textures = {{"ranks", ranks.front()},
                                    {"last_ranks", last_ranks},
                                    {"parts_per_edge", parts_per_edge}},
                       .uniforms = {{"rows", nodes}}});
  }

  void compute() override {
    received.find_rows();
    start.draw({.into = {ranks.front(), shares.front(), parts_per_edge},
                .textures = {{"starts", out_starts}},
                .uniforms = {{"rows", nodes}, {"even_rank", even_rank}}});
    add_up_by_16(ranks.front());
    for (iterations = 0; iterations < shapes.iterations;) {
      step.draw({.into = {ranks.back(), shares.back()},
                 .textures = received.reduce_pieces({{"shares", shares.front()},
                                                     {"parts_per_edge", parts_per_edge},
                                                     {"dangling_total", sum.run(dangling)}}),
                 .uniforms = {{"rows", nodes}, {"damping", shapes.damping}, {"even_rank", even_rank}},
                 .turns = 4 * SegmentedReduction::turns});
      ranks.swap();
      shares.swap();
      ++iterations;
      add_up_by_16(ranks.back());
      sum.run(changes);
      if (std::get<float>(sum.download()) <= shapes.tolerance) break;
    }
  }

  Output download() override {
    return {.ranks = ranks.front().download<float>(), .iterations = iterations, .ids = ids};
  }
};

Variant tuned() {
  return variant.job<Tuned>({"tuned", "in-lists in pieces of 32, and four nodes to a fragment"});
}

}  // namespace gpuduel::gl::pagerank
