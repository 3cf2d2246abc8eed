#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Texture grid = upload_grid(f32, input("grid"));
  const Texture result = make_grid(f32, input("grid").columns, input("grid").rows);
  compute([&] { draw({.shader = "transpose.frag", .into = result, .textures = {{"grid", grid}}}); });
  hand_in("grid", download(result));
}
