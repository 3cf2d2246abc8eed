#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Texture a = upload_grid(f32, input("a"));
  const Texture b = upload_grid(f32, input("b"));
  const Texture product = make_grid(f32, input("a").rows, input("b").columns);
  const int k = input("a").columns;
  compute([&] {
    draw({.shader = "entry.frag", .into = product, .textures = {{"a", a}, {"b", b}}, .uniforms = {{"k", k}}});
  });
  hand_in("product", download(product));
}
