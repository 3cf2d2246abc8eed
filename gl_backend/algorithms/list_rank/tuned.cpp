// A hashed quarter of the nodes makes a shorter list, and so on down to one node. On the way back, each node
// walks to the next of those and adds its rank, in "list_rank/rank.frag". That is O(n) work, where jumping is
// O(n log n).
#include <cstddef>
#include <vector>

#include "algorithms/list_rank/pointer_jumping.hpp"

namespace gpuduel::gl::list_rank {

struct Tuned final : PointerJumping {
  using PointerJumping::PointerJumping;

  /// A walk passes this many unchosen nodes with a chance of 10^-32, unless the links were made to avoid the
  /// hash.
  static constexpr Index longest_walk = 256;

  struct Level {
    Index nodes;
    Texture pointers;
    Texture ranked;
  };

  std::vector<Level> shorter_levels() const {
    std::vector<Level> shorter;
    Index count = nodes;
    do {
      count = ceil_div(count, 4);
      shorter.push_back({count, gpu.scratch(word_list("shorter list", 2 * count, rg)),
                         gpu.scratch(word_list("ranked list", 2 * count, rg))});
    } while (count > 1);
    return shorter;
  }

  Program walker(const char* shader, bool reads_links) const {
    return gpu.program(shader, {{"FIRST", reads_links ? 1 : 0}, {"LONGEST_WALK", longest_walk}});
  }

  std::vector<Level> levels = shorter_levels();
  Program shorten_links = walker("list_rank/shorten.frag", true);
  Program shorten_level = walker("list_rank/shorten.frag", false);
  Program rank_links = walker("list_rank/rank.frag", true);
  Program rank_level = walker("list_rank/rank.frag", false);

  /// Ranks a level whose pointers are made, and returns the result.
  const Texture& ranked(std::size_t index) const {
    const Level& level = levels[index];
    if (level.nodes == 1) return level.pointers;
    shorten_level.draw({.into = levels[index + 1].pointers,
                        .textures = {{"pointers", level.pointers}},
                        .uniforms = {{"nodes", level.nodes}},
                        .turns = longest_walk});
    rank_level.draw({.into = level.ranked,
                     .textures = {{"pointers", level.pointers}, {"ranked_above", ranked(index + 1)}},
                     .uniforms = {{"nodes", level.nodes}},
                     .turns = longest_walk});
    return level.ranked;
  }

  void compute() override {
    if (nodes == 0) return;
    shorten_links.draw({.into = levels.front().pointers,
                        .textures = {{"pointers", links}},
                        .uniforms = {{"nodes", nodes}},
                        .turns = longest_walk});
    const Index finished = rank_links.count({.into = {ranks, roots},
                                             .textures = {{"pointers", links}, {"ranked_above", ranked(0)}},
                                             .uniforms = {{"nodes", nodes}},
                                             .turns = longest_walk});
    if (finished < nodes) PointerJumping::compute();
  }
};

Variant tuned() {
  return variant.job<Tuned>({"tuned", "ranks a hashed quarter recursively; all walk to the next of those"});
}

}  // namespace gpuduel::gl::list_rank
