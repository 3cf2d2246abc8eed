#include <gpuduel/lab/gl.hpp>

#include <limits>

#include "request.hpp"

namespace gpuduel::lab {

void draw_voronoi() {
  const Texture sites = upload_list(f32, input("points"));
  const Texture labels = make_grid(i32, grid_height(), grid_width());
  compute([&] {
    draw({.shader = "nearest.frag",
          .into = labels,
          .textures = {{"sites", sites}},
          .uniforms = {{"n", sites.size / 2}}});
  });
  hand_in("labels", download(labels));
}

constexpr int group = 16;

/// As good as random, and the same in every run: the top four bits of a linear congruential generator.
int next_start() {
  static unsigned state = 0;
  state = state * 1664525 + 1013904223;
  return static_cast<int>(state >> 28);
}

/// A value strictly between lo and hi, or else lo. Each pass keeps one candidate from each group.
float pick(const std::vector<Texture>& levels, float lo, float hi) {
  for (std::size_t level = 1; level < levels.size(); ++level) {
    const Texture from = levels[level - 1];
    draw({.shader = "pick.frag",
          .into = levels[level],
          .textures = {{"values", from}},
          .uniforms = {{"n", from.size}, {"lo", lo}, {"hi", hi}, {"start", next_start()}}});
  }
  const auto picked = static_cast<float>(download(levels.back())[0]);
  if (picked >= lo && picked < hi) return picked;
  fail("pick.frag gave " + std::to_string(picked) + ", with lo = " + std::to_string(lo) +
       " and hi = " + std::to_string(hi) + ".");
}

void quick_select() {
  const Texture values = upload_list(f32, input("values"));
  const Texture unused = make_list(f32, values.size);
  std::vector<Texture> levels{values};
  do {
    levels.push_back(make_list(f32, (levels.back().size + group - 1) / group));
  } while (levels.back().size > 1);

  const int k = wanted_rank();
  float hi = 0;
  compute([&] {
    // Fewer than k values are at most lo, and at least k are at most hi.
    hi = std::numeric_limits<float>::infinity();
    float lo = -hi;
    while (true) {
      const float pivot = pick(levels, lo, hi);
      if (pivot == lo) return;
      const long at_most = count_fragments({.shader = "count.frag",
                                            .into = unused,
                                            .textures = {{"values", values}},
                                            .uniforms = {{"n", values.size}, {"pivot", pivot}}});
      (at_most < k ? lo : hi) = pivot;
    }
  });
  hand_in("value", {hi});
}

void drive() { task() == "voronoi" ? draw_voronoi() : quick_select(); }

}  // namespace gpuduel::lab
