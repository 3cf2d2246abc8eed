// Assign, and then move and assign again for each iteration. Two textures of centres take turns.
#include <gpuduel/lab/gl.hpp>

#include "problem.hpp"

void gpuduel::lab::drive() {
  const Problem problem;
  const Texture points = upload_list(f32, problem.points);
  const Texture starts = upload_list(f32, problem.starts);
  const Texture labels = make_list(i32, problem.n);
  const Texture targets[] = {make_list(f32, starts.size), make_list(f32, starts.size)};
  const std::vector<Uniform> sizes{{"n", problem.n}, {"d", problem.d}, {"k", problem.k}};

  Texture centres;
  const auto assign = [&] {
    draw({.shader = "assign.frag",
          .into = labels,
          .textures = {{"points", points}, {"centres", centres}},
          .uniforms = sizes});
  };
  compute([&] {
    centres = starts;
    assign();
    for (int iteration = 0; iteration < problem.iterations; ++iteration) {
      const Texture moved = targets[iteration % 2];
      draw({.shader = "move.frag",
            .into = moved,
            .textures = {{"points", points}, {"labels", labels}, {"centres", centres}},
            .uniforms = sizes});
      centres = moved;
      assign();
    }
  });
  hand_in("labels", download(labels));
  problem.hand_in_centres(download(centres));
}
