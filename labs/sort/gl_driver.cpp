// One pass for each stage of the network. Two textures take turns.
#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Texture keys = upload_list(i32, input("keys"));
  const int n = keys.size;
  const Texture targets[] = {make_list(i32, n), make_list(i32, n)};

  Texture newest;
  compute([&] {
    newest = keys;
    int turn = 0;
    for (int run = 2; run / 2 < n; run *= 2) {
      for (int stride = run / 2; stride > 0; stride /= 2) {
        const Texture next = targets[turn++ % 2];
        draw({.shader = "exchange.frag",
              .into = next,
              .textures = {{"keys", newest}},
              .uniforms = {{"n", n}, {"run", run}, {"stride", stride}}});
        newest = next;
      }
    }
  });
  hand_in("keys", download(newest));
}
