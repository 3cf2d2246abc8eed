// An iteration is a sparse product with a fragment for each node, two sums over all nodes, and
// "pagerank/step.frag".
#include <cstdint>
#include <variant>

#include <gpuduel/algorithms/pagerank.hpp>

#include "core/plain_job.hpp"
#include "primitives/row_sums.hpp"
#include "primitives/tree_reduction.hpp"

namespace gpuduel::gl::pagerank {

struct Textbook final : PlainJob<PageRank, Workspace> {
  using PlainJob::PlainJob;

  Index nodes = shapes.graph.rows();
  float even_rank = static_cast<float>(1.0 / static_cast<double>(nodes));
  SparseRows in_lists{gpu, shapes.in_lists(), SparseRows::Values::ones};
  Texture out_starts = gpu.input(list_like("out-starts", shapes.out_lists().starts()));
  PingPong ranks = gpu.ping_pong({.name = "ranks", .shape = {nodes}}, Role::output);
  Texture parts_per_edge = gpu.scratch({.name = "parts per edge", .shape = {nodes}});
  Texture shares = gpu.scratch({.name = "shares", .shape = {nodes}});
  Texture received = gpu.scratch({.name = "received", .shape = {nodes}});
  Texture dangling = gpu.scratch(float_bits_list("dangling ranks", nodes));
  Texture changes = gpu.scratch(float_bits_list("changes", nodes));

  Program start = gpu.program("pagerank/start.frag");
  Program share = gpu.program("pagerank/share.frag");
  Program step = gpu.program("pagerank/step.frag");
  RowSums row_sums{gpu, in_lists, "spmv/row.frag"};
  TreeReduction sum{gpu, ElementType::f32, nodes, Reduce::Op::sum, by_pairs};

  std::int32_t iterations = 0;
  Array<std::int64_t> ids;

  void upload(const Input& input) override {
    in_lists.upload(input.in_lists());
    out_starts.upload(input.out_lists().starts());
    ids = input.graph.ids();
  }

  void compute() override {
    start.draw({.into = {ranks.front(), parts_per_edge},
                .textures = {{"out_starts", out_starts}},
                .uniforms = {{"nodes", nodes}, {"even_rank", even_rank}}});
    for (iterations = 0; iterations < shapes.iterations;) {
      share.draw({.into = {shares, dangling},
                  .textures = {{"ranks", ranks.front()}, {"parts_per_edge", parts_per_edge}}});
      row_sums.run(received, {{"x", shares}});
      step.draw({.into = {ranks.back(), changes},
                 .textures = {{"received", received},
                              {"ranks", ranks.front()},
                              {"dangling_total", sum.run(dangling)}},
                 .uniforms = {{"damping", shapes.damping}, {"even_rank", even_rank}}});
      ranks.swap();
      ++iterations;
      sum.run(changes);
      if (std::get<float>(sum.download()) <= shapes.tolerance) break;
    }
  }

  Output download() override {
    return {.ranks = ranks.front().download<float>(), .iterations = iterations, .ids = ids};
  }
};

Variant textbook() {
  return variant.job<Textbook>({"textbook", "a fragment for each node adds up its in-neighbours' shares"});
}

}  // namespace gpuduel::gl::pagerank
