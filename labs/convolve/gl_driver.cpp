#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Texture values = upload_list(f32, input("values"));
  const Texture result = make_list(f32, values.size);
  compute([&] {
    draw({.shader = "convolve.frag",
          .into = result,
          .textures = {{"values", values}},
          .uniforms = {{"n", values.size}}});
  });
  hand_in("values", download(result));
}
