// One pass tries the masks, and further passes halve the list of winners.
#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Texture weights = upload_list(i32, input("weights"));
  const int n = weights.size;
  const int share = n < 6 ? 1 << n : 64;
  std::vector<Texture> levels{make_list(i32, (1 << n) / share, 2)};
  while (levels.back().size > 1) levels.push_back(make_list(i32, levels.back().size / 2, 2));

  compute([&] {
    draw({.shader = "try_masks.frag",
          .into = levels[0],
          .textures = {{"weights", weights}},
          .uniforms = {{"n", n}, {"share", share}}});
    for (std::size_t level = 1; level < levels.size(); ++level)
      draw({.shader = "keep_best.frag", .into = levels[level], .textures = {{"splits", levels[level - 1]}}});
  });
  const std::vector<double> best = download(levels.back());
  hand_in("difference", {best[0]});
  hand_in("mask", {best[1]});
}
