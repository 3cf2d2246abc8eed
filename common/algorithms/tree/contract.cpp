#include <gpuduel/algorithms/tree.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <gpuduel/contract.hpp>
#include <gpuduel/reference.hpp>
#include <gpuduel/registry.hpp>

#include "algorithms/tree/picture.hpp"
#include "geometry/point_sets.hpp"
#include "geometry/radix_tree.hpp"

namespace gpuduel {
namespace {

using Input = Tree::Input;
using Output = Tree::Output;

/// The least coordinates, and from `dimensions` on the greatest.
using Corners = std::array<float, 6>;

Corners corners_of(const Array<float>& points, Index row) {
  Corners box{};
  for (Index axis = 0; axis < points.columns(); ++axis) {
    const float value = points(row, axis);
    box[axis] = box[points.columns() + axis] =
        std::abs(value) < std::numeric_limits<float>::min() ? 0 : value;
  }
  return box;
}

Corners around_both(Corners box, const Corners& other, Index dimensions) {
  for (Index axis = 0; axis < dimensions; ++axis) {
    box[axis] = std::min(box[axis], other[axis]);
    box[dimensions + axis] = std::max(box[dimensions + axis], other[dimensions + axis]);
  }
  return box;
}

/// Each point's code above its row, in rising order.
std::vector<std::uint64_t> sorted_codes_and_rows(const Array<float>& points) {
  const Index dimensions = points.columns();
  Corners all = corners_of(points, 0);
  for (Index row = 1; row < points.rows(); ++row) all = around_both(all, corners_of(points, row), dimensions);
  double longest = 0;
  for (Index axis = 0; axis < dimensions; ++axis)
    longest = std::max(longest, double{all[dimensions + axis]} - all[axis]);
  double side = 0x1p-150;
  while (side <= longest) side *= 2;

  const int bits = bits_per_axis(dimensions);
  std::vector<std::uint64_t> keys(points.rows());
  parallel_for(points.rows(), 200, [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) {
      const Corners point = corners_of(points, row);
      keys[row] = row;
      for (Index axis = 0; axis < dimensions; ++axis) {
        const auto cell = static_cast<std::uint64_t>((double{point[axis]} - all[axis]) * (1 << bits) / side);
        for (int bit = 0; bit < bits; ++bit) keys[row] |= (cell >> bit & 1) << (32 + bit * dimensions + axis);
      }
    }
  });
  std::ranges::sort(keys);
  return keys;
}

/// Builds the tree from the top, cutting each range at the highest bit in which its keys differ.
struct TopDownTree {
  Array<float> points;
  std::vector<std::uint32_t> order;
  std::vector<std::uint32_t> codes;
  std::vector<std::int32_t> children;
  std::vector<float> boxes;

  std::uint64_t key(Index position) const { return std::uint64_t{codes[position]} << 32 | position; }

  Corners build(Index node, Index first, Index last) {
    if (first == last) return corners_of(points, order[first]);
    const std::uint64_t deciding_bit = std::bit_floor(key(first) ^ key(last));
    Index split = first;
    while ((key(split + 1) & deciding_bit) == 0) ++split;

    const Index first_leaf = points.rows() - 1;
    children[2 * node] = static_cast<std::int32_t>(split + (split == first ? first_leaf : 0));
    children[2 * node + 1] = static_cast<std::int32_t>(split + 1 + (split + 1 == last ? first_leaf : 0));
    const Corners box =
        around_both(build(split, first, split), build(split + 1, split + 1, last), points.columns());
    std::copy_n(box.begin(), 2 * points.columns(), &boxes[2 * points.columns() * node]);
    return box;
  }
};

Output reference(const Input& input) {
  const Index inner_nodes = input.points.rows() - 1;
  const Index box_size = 2 * input.points.columns();
  TopDownTree tree{.points = input.points,
                   .children = std::vector<std::int32_t>(2 * inner_nodes),
                   .boxes = std::vector<float>(box_size * inner_nodes)};
  for (const std::uint64_t key : sorted_codes_and_rows(input.points)) {
    tree.order.push_back(static_cast<std::uint32_t>(key));
    tree.codes.push_back(static_cast<std::uint32_t>(key >> 32));
  }
  tree.build(0, 0, inner_nodes);
  return {.order = std::move(tree.order),
          .codes = std::move(tree.codes),
          .children = {{inner_nodes, 2}, std::move(tree.children)},
          .boxes = {{inner_nodes, box_size}, std::move(tree.boxes)}};
}

void validate(const Input& input) {
  if (input.points.size() == 0) throw InputError("there are no points");
  if (input.points.rows() > most_tree_points) throw InputError("a tree has at most 2^29 points");
}

void generate(Input& input, const Recipe& recipe) {
  const Array<double> points = generate_point_set(recipe, recipe.length(), input.dimensions);
  input.points = {points.shape(), {points.begin(), points.end()}};
}

Work work(const Input& input) {
  const auto points = static_cast<double>(input.points.rows());
  const auto dimensions = static_cast<double>(input.points.columns());
  return {.bytes_read = 4 * dimensions * points,
          .bytes_written = 8 * points + (8 + 8 * dimensions) * (points - 1),
          .operations = 4 * dimensions * points,
          .reference_bytes = 16 * points};
}

std::string summarise(const Input&, const Output& output) {
  constexpr Index most_shown = 16;
  const auto start_of = [&](const auto& list) {
    return fmt::format("{}{}", fmt::join(list.values().first(std::min(list.size(), most_shown)), " "),
                       list.size() > most_shown ? " ... (-o FILE saves them)" : "");
  };
  std::string text = fmt::format("{}\norder: {}\n", describe_tree(output), start_of(output.order));
  if (output.children.size() == 0) return text;
  return text + fmt::format("children: {}\nthe root's box: {}\n", start_of(output.children),
                            fmt::join(output.boxes.values().first(output.boxes.columns()), " "));
}

}  // namespace

Algorithm Tree::contract() {
  const Settings in_3d{{dimensions_name, "3"}};
  return define<Tree>(
      {.summary = "A radix tree over the points' Morton codes, with a box around each node",
       .size_help = "N: the number of points",
       .inputs = {input("points", &Input::points, {.form = Form::table, .columns = 2, .finite = true})},
       .options = {dimensions_option(&Input::dimensions)},
       .outputs = {output("order", &Output::order), output("codes", &Output::codes),
                   output("children", &Output::children), output("boxes", &Output::boxes)},
       .patterns = point_patterns(),
       .presets = {.quick = {.size = "1000"},
                   .full = {.size = "2^20", .options = in_3d},
                   .headline = Case{.size = "2^22", .options = in_3d},
                   .headline_variants = {"cuda/tuned", "peer/cub"}},
       .tests = {.sizes = {"1", "2", "3", "17", "513", "1025", "4099"},
                 .options = {{}, in_3d},
                 .cases = {{.size = "512", .pattern = "duplicates", .options = in_3d},
                           {.size = "1024", .pattern = "far", .options = in_3d},
                           {.size = "6151", .pattern = "clustered"}},
                 .large_cases = {{.size = "1100003", .pattern = "clustered", .options = in_3d},
                                 {.size = "300007", .pattern = "duplicates"},
                                 {.size = "2^18", .pattern = "cocircular"}}}},
      {.generate = generate,
       .validate = validate,
       .reference = reference,
       .work = work,
       .size_text = [](const Input& input) { return std::to_string(input.points.rows()); },
       .picture = draw_tree,
       .summarise = summarise});
}

void add_tree(Registry& registry) { registry.add(Tree::contract()); }

}  // namespace gpuduel
