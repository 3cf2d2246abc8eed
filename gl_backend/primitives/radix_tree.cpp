#include "primitives/radix_tree.hpp"

namespace gpuduel::gl {
namespace {

Texture part_of_tree(Workspace& gpu, Role role, const TextureSpec& spec) {
  return role == Role::output ? gpu.output(spec) : gpu.scratch(spec);
}

}  // namespace

RadixTree::RadixTree(Workspace& gpu, Index points, Index dimensions, int channels, Role role)
    : order(part_of_tree(gpu, role, word_list("order", points))),
      codes(part_of_tree(gpu, role, word_list("codes", points))),
      nodes(part_of_tree(gpu, role, inner_node_list(points))),
      boxes(part_of_tree(gpu, role, box_list("boxes", points - 1, dimensions))),
      sorted_points(gpu.scratch(point_list("sorted points", points, channels))),
      unsorted_cells_(gpu.scratch(word_list("unsorted codes", points, in_cells))),
      code_cells_(gpu.scratch(word_list("codes in cells", points, in_cells))),
      order_cells_(gpu.scratch(word_list("order in cells", points, in_cells))),
      pyramid_(gpu, points, dimensions),
      sort_(gpu, points, ElementType::u32, true),
      encode_(gpu.program("tree/code_cells.frag", {{"DIMENSIONS", dimensions}})),
      gather_(gpu.program("tree/gather.frag")),
      find_children_(gpu.program("tree/children.frag")),
      read_boxes_(gpu.program("tree/read_boxes.frag")) {}

void RadixTree::build(const Texture& points) {
  const Index count = order.size();
  pyramid_.build(points);
  pyramid_.draw(encode_, points, {.into = unsorted_cells_, .turns = 5 * cell_size});
  sort_.run(unsorted_cells_, code_cells_, &order_cells_);
  gather_.draw({.into = {order, codes, sorted_points},
                .textures = {{"order_cells", order_cells_}, {"code_cells", code_cells_}, {"points", points}},
                .uniforms = {{"count", count}}});
  find_children_.draw(
      {.into = nodes, .textures = {{"codes", codes}}, .uniforms = {{"count", count}}, .turns = 96});
  pyramid_.build(sorted_points);
  pyramid_.draw(read_boxes_, sorted_points,
                {.into = boxes, .textures = {{"nodes", nodes}}, .turns = BoxPyramid::turns});
}

}  // namespace gpuduel::gl
