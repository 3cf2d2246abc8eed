// A small frontier pushes: "bfs/push.vert" sends a point along each of its edges, and transform feedback
// lists the next frontier. A large one is pulled from: each unreached node reduces its in-list, in pieces.
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include <gpuduel/algorithms/bfs.hpp>

#include "core/plain_job.hpp"
#include "primitives/node_list.hpp"
#include "primitives/segmented_reduction.hpp"

namespace gpuduel::gl::bfs {

struct Tuned final : PlainJob<Bfs, Workspace> {
  using PlainJob::PlainJob;

  Index nodes = shapes.graph.rows();
  SparseRows in_lists{gpu, shapes.in_lists(), SparseRows::Values::ones, rgba};
  std::optional<SparseRows> own_out_lists =
      shapes.out_lists().is_symmetric()
          ? std::nullopt
          : std::make_optional<SparseRows>(gpu, shapes.out_lists(), SparseRows::Values::ones, rgba);
  Texture levels = gpu.output(integer_list("levels", nodes));
  Texture parents = gpu.output(integer_list("parents", nodes));
  Texture found_at = gpu.scratch(integer_list("found at", nodes));
  Texture claims = gpu.scratch({.name = "claims", .shape = {nodes}});
  NodeList frontier{gpu, "frontier", nodes};

  SegmentedReduction lowest_claims{gpu, in_lists, SegmentedReduction::Op::min, "bfs/pieces.frag"};
  Program start = gpu.program("bfs/start.frag");
  Program pull_claims = gpu.program("bfs/pull.frag", lowest_claims.defines());
  Program reach = gpu.program("bfs/reach.frag");
  Program push_claims = gpu.program({.fragment = "bfs/push.frag", .vertex = "bfs/push.vert"});
  Program choose_winners = NodeList::chooser(gpu, "bfs/won.vert");
  Program choose_level = NodeList::chooser(gpu, "bfs/at_level.vert");
  Program mark = gpu.program({.fragment = "bfs/mark.frag", .vertex = "bfs/mark.vert"});
  Program name_parents = gpu.program("bfs/parents.frag");
  Array<std::int64_t> ids;

  const SparseRows& out_lists() const { return own_out_lists ? *own_out_lists : in_lists; }

  void upload(const Input& input) override {
    in_lists.upload(input.in_lists());
    if (own_out_lists) own_out_lists->upload(input.out_lists());
    ids = input.graph.ids();
  }

  void list_frontier(Index level, Index first_node, Index count) {
    frontier.replace(choose_level, count, {{"levels", levels}},
                     {{"level", level}, {"first_node", first_node}});
  }

  /// Like `pull`, this gives the next nodes their claims and `level`, and returns how many there are.
  Index push(Index level) {
    const Index width = out_lists().longest();
    const Index points = frontier.size() * width;
    std::vector<Binding> textures =
        out_lists().textures({{"frontier", frontier.nodes()}, {"levels", levels}});
    push_claims.draw({.into = claims,
                      .textures = textures,
                      .uniforms = {{"width", width}},
                      .points = points,
                      .blend = Blend::min});
    textures.push_back({"claims", claims});
    frontier.replace(choose_winners, points, textures, {{"width", width}});
    mark.draw({.into = levels,
               .textures = {{"frontier", frontier.nodes()}},
               .uniforms = {{"level", level}, {"target_size", glm::ivec2(levels.width(), levels.height())}},
               .points = frontier.size()});
    return frontier.size();
  }

  Index pull(Index level) const {
    pull_claims.draw({.into = {found_at, claims},
                      .textures = lowest_claims.reduce_pieces({{"levels", levels}}),
                      .uniforms = {{"rows", nodes}, {"level", level}},
                      .turns = SegmentedReduction::turns});
    return reach.count(
        {.into = levels, .textures = {{"found_at", found_at}}, .uniforms = {{"level", level}}});
  }

  void compute() override {
    // A pull has a fragment for each node and each piece, and a point costs about as much as eight fragments.
    const Index points_like_pull = (nodes + in_lists.entries() / 32) / 8;

    start.draw({.into = {levels, found_at, parents}, .uniforms = {{"source", shapes.source}}});
    claims.fill(std::numeric_limits<float>::max());
    lowest_claims.find_rows();
    list_frontier(0, shapes.source, 1);
    bool pushes = true;
    for (Index level = 1, reached = 1; reached > 0; ++level) {
      // After a pull the frontier must be listed again, which pays only if it has become much smaller.
      const bool pushed = pushes;
      pushes = reached * out_lists().longest() <= (pushed ? points_like_pull : points_like_pull / 8);
      if (pushes && !pushed) list_frontier(level - 1, 0, nodes);
      reached = pushes ? push(level) : pull(level);
    }
    name_parents.draw({.into = parents, .textures = {{"claims", claims}}});
  }

  Output download() override {
    return {
        .levels = levels.download<std::int32_t>(), .parents = parents.download<std::int32_t>(), .ids = ids};
  }
};

Variant tuned() {
  return variant.job<Tuned>({"tuned", "small frontiers scatter points, and large ones are pulled from"});
}

}  // namespace gpuduel::gl::bfs
