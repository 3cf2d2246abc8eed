// The host's side of the shader part: two textures in, one pass, one texture out.
#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Texture a = upload_list(f32, input("a"));
  const Texture b = upload_list(f32, input("b"));
  const Texture result = make_list(f32, a.size);
  compute([&] { draw({.shader = "combine.frag", .into = result, .textures = {{"a", a}, {"b", b}}}); });
  hand_in("values", download(result));
}
