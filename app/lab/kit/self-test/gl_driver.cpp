#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Table& grid = input("grid");
  const Texture from = upload_grid(f32, grid);
  const Texture to = make_grid(f32, grid.rows, grid.columns);
  compute([&] { draw({.shader = "copy.frag", .into = to, .textures = {{"grid", from}}}); });
  hand_in("grid", download(to));
}
