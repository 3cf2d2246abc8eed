#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Table& grid = input("grid");
  const Texture from = upload_grid(i32, grid);
  const Texture to = make_grid(i32, grid.columns, grid.rows);
  compute([&] { draw({.shader = "transpose.frag", .into = to, .textures = {{"grid", from}}}); });
  hand_in("grid", download(to));
}
