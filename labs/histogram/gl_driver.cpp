// One point for each value, into one row of counters. Only floats can be blended.
#include <gpuduel/lab/gl.hpp>

void gpuduel::lab::drive() {
  const Texture values = upload_list(i32, input("values"));
  const Texture counts = make_grid(f32, 1, static_cast<int>(number("bins")));
  compute([&] {
    clear(counts);
    add_points("place.vert", values.size,
               {.shader = "add_one.frag", .into = counts, .textures = {{"values", values}}});
  });
  hand_in("counts", download(counts));
}
