#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Texture starts = upload_list(i32, input("matrix.starts"));
  const Texture columns = upload_list(i32, input("matrix.indices"));
  const Texture values = upload_list(f32, input("matrix.values"));
  const Texture x = upload_list(f32, input("x"));
  const Texture y = make_list(f32, starts.size - 1);
  compute([&] {
    draw({.shader = "row.frag",
          .into = y,
          .textures = {{"starts", starts}, {"columns", columns}, {"values", values}, {"x", x}},
          .uniforms = {{"rows", y.size}}});
  });
  hand_in("values", download(y));
}
