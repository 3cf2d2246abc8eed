// Draws with the student's shader. Delete this file, and the shaders, for a lab with no OpenGL.
#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Table& grid = input("grid");
  const Texture from = upload_grid(f32, grid);
  const Texture to = make_grid(f32, grid.rows, grid.columns);
  compute([&] {
    draw({.shader = "normalise.frag",
          .into = to,
          .textures = {{"grid", from}},
          .uniforms = {{"width", grid.columns}}});
  });
  hand_in("result", download(to));
}
