// One pass for each step. A pass may not read its own target, so two textures take turns.
#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Table& start = input("grid");
  const int steps = static_cast<int>(number("steps"));
  const double ax = number("ax");
  const double ay = number("ay");
  const Texture first = upload_grid(f32, start);
  const Texture targets[] = {make_grid(f32, start.rows, start.columns),
                             make_grid(f32, start.rows, start.columns)};

  Texture newest;
  compute([&] {
    newest = first;
    for (int step = 0; step < steps; ++step) {
      const Texture next = targets[step % 2];
      draw({.shader = "step.frag",
            .into = next,
            .textures = {{"grid", newest}},
            .uniforms = {{"ax", ax}, {"ay", ay}}});
      newest = next;
    }
  });
  hand_in("grid", download(newest));
}
