// Karras's method (2012): sort the codes, and let each inner node search for its own range and cut, in
// "tree/children.frag". Then every node merges its children's boxes, again and again, until the right ones
// have reached the root.
#include <limits>

#include "algorithms/tree/job.hpp"
#include "geometry/radix_tree.hpp"
#include "numerics/places.hpp"

namespace gpuduel::gl::tree {
namespace {

struct Textbook final : TreeJob {
  using TreeJob::TreeJob;

  Texture order = gpu.output(word_list("order", count));
  Texture codes = gpu.output(word_list("codes", count));
  Texture nodes = gpu.output(inner_node_list(count));
  PingPong boxes = gpu.ping_pong(box_list("boxes", count - 1, dimensions), Role::output);
  Texture bounds = gpu.scratch(box_list("bounds", 1, dimensions));
  PingPong places =
      gpu.ping_pong({.name = "places", .type = ElementType::u64, .shape = {count}, .packing = rg});

  Program find_bounds = gpu.program({.fragment = "tree/bounds.frag", .vertex = "tree/bounds.vert"});
  Program find_places = gpu.program("tree/places.frag", {{"DIMENSIONS", dimensions}});
  Program order_pairs = gpu.program("sort/bitonic.frag");
  Program take_apart = gpu.program("tree/take_apart.frag");
  Program find_children = gpu.program("tree/children.frag");
  Program merge_boxes = gpu.program("tree/merge_boxes.frag");

  void compute() override {
    bounds.fill(std::numeric_limits<float>::max());
    find_bounds.draw(
        {.into = bounds, .textures = {{"points", points}}, .points = count, .blend = Blend::min});
    find_places.draw({.into = places.front(), .textures = {{"points", points}, {"bounds", bounds}}});
    for (const Index flipped_bits : bitonic_steps(count)) {
      order_pairs.draw({.into = places.back(),
                        .textures = {{"places", places.front()}},
                        .uniforms = {{"count", count}, {"flipped_bits", flipped_bits}}});
      places.swap();
    }
    take_apart.draw({.into = {codes, order}, .textures = {{"places", places.front()}}});
    find_children.draw(
        {.into = nodes, .textures = {{"codes", codes}}, .uniforms = {{"count", count}}, .turns = 96});

    for (Index pass = 0; pass < most_tree_levels(count); ++pass) {
      merge_boxes.draw(
          {.into = boxes.back(),
           .textures = {{"points", points}, {"order", order}, {"nodes", nodes}, {"boxes", boxes.front()}},
           .uniforms = {{"count", count}, {"pass", pass}}});
      boxes.swap();
    }
  }

  Output download() override { return output_from(order, codes, nodes, boxes.front()); }
};

}  // namespace

Variant textbook() {
  return variant.job<Textbook>({"textbook", "each node searches for its range; boxes merge pass by pass"});
}

}  // namespace gpuduel::gl::tree
