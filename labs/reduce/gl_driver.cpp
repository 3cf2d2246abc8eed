// Each pass halves the list, rounding up, until one value is left.
#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  std::vector<Texture> levels{upload_list(i32, input("values"))};
  do {
    levels.push_back(make_list(i32, (levels.back().size + 1) / 2));
  } while (levels.back().size > 1);

  compute([&] {
    for (std::size_t level = 1; level < levels.size(); ++level) {
      const Texture from = levels[level - 1];
      draw({.shader = "pairs.frag",
            .into = levels[level],
            .textures = {{"values", from}},
            .uniforms = {{"n", from.size}}});
    }
  });
  hand_in("value", download(levels.back()));
}
