// For each level, every unreached node looks for a parent in "bfs/search.frag". A query ends the loop.
#include <algorithm>
#include <cstdint>

#include <gpuduel/algorithms/bfs.hpp>

#include "core/plain_job.hpp"
#include "primitives/sparse_rows.hpp"

namespace gpuduel::gl::bfs {

struct Textbook final : PlainJob<Bfs, Workspace> {
  using PlainJob::PlainJob;

  /// The most neighbours that one fragment looks at.
  static constexpr Index stretch = 4096;

  Index nodes = shapes.graph.rows();
  SparseRows in_lists{gpu, shapes.in_lists(), SparseRows::Values::ones};
  Texture levels = gpu.output(integer_list("levels", nodes));
  Texture parents = gpu.output(integer_list("parents", nodes));
  Texture found_at = gpu.scratch(integer_list("found at", nodes));
  Program start = gpu.program("bfs/start.frag");
  Program search = gpu.program("bfs/search.frag", {{"STRETCH", stretch}});
  Program reach = gpu.program("bfs/reach.frag");
  Array<std::int64_t> ids;

  void upload(const Input& input) override {
    in_lists.upload(input.in_lists());
    ids = input.graph.ids();
  }

  void compute() override {
    const Index stretches = ceil_div(in_lists.longest(), stretch);
    start.draw({.into = {levels, found_at, parents}, .uniforms = {{"source", shapes.source}}});
    for (Index level = 1, reached = 1; reached > 0; ++level) {
      decline_if_too_slow(level, in_lists);
      search.draw({.into = {found_at, parents},
                   .textures = in_lists.textures({{"levels", levels}}),
                   .uniforms = {{"nodes", nodes}, {"level", level}, {"stretches", stretches}},
                   .turns = std::min(in_lists.longest(), stretch),
                   .instances = stretches});
      reached =
          reach.count({.into = levels, .textures = {{"found_at", found_at}}, .uniforms = {{"level", level}}});
    }
  }

  Output download() override {
    return {
        .levels = levels.download<std::int32_t>(), .parents = parents.download<std::int32_t>(), .ids = ids};
  }
};

Variant textbook() {
  return variant.job<Textbook>(
      {"textbook", "a pass a level, in which unreached nodes search their in-lists"});
}

}  // namespace gpuduel::gl::bfs
