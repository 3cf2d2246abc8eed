#include <gpuduel/lab/gl.hpp>

#include "threshold.hpp"

namespace gpuduel::lab {

/// Two textures take turns while the offset doubles. Returns the one that holds the sums.
Texture scan(Texture values, const Texture (&targets)[2]) {
  int offset = 1;
  int turn = 0;
  do {
    const Texture next = targets[turn++ % 2];
    draw({.shader = "scan_step.frag",
          .into = next,
          .textures = {{"sums", values}},
          .uniforms = {{"offset", offset}}});
    values = next;
    offset *= 2;
  } while (offset < values.size);
  return values;
}

void drive() {
  const Texture values = upload_list(i32, input("values"));
  const int n = values.size;
  const Texture targets[] = {make_list(i32, n), make_list(i32, n)};
  Texture sums;
  if (task() == "scan") {
    compute([&] { sums = scan(values, targets); });
    hand_in("values", download(sums));
    return;
  }

  const Texture flags = make_list(i32, n);
  const Texture kept = make_list(i32, n);
  compute([&] {
    draw({.shader = "flag.frag",
          .into = flags,
          .textures = {{"values", values}},
          .uniforms = {{"threshold", threshold()}}});
    sums = scan(flags, targets);
    draw({.shader = "gather.frag",
          .into = kept,
          .textures = {{"values", values}, {"counts", sums}},
          .uniforms = {{"n", n}}});
  });
  hand_in_kept(download(kept), download(sums).back());
}

}  // namespace gpuduel::lab
