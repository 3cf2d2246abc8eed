#include <gpuduel/algorithms/tree.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/files.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "algorithms/tree/picture.hpp"

namespace gpuduel {
namespace {

using testing::contains;
using Words = std::vector<std::uint32_t>;
using Links = std::vector<std::int32_t>;

Tree::Input tree_of(int dimensions, std::vector<float> coordinates) {
  const Index rows = std::ssize(coordinates) / dimensions;
  return {.points = {{rows, dimensions}, std::move(coordinates)}, .dimensions = dimensions};
}

GPUDUEL_VARIANT_TEST(Tree, "small trees, worked out by hand", "") {
  const Tree::Output five = variant.run(tree_of(2, {3, 3, 0, 0, 0, 2, 0, 0, 2, 0}));
  CHECK(five.order.to_vector() == Words{1, 3, 4, 2, 0});
  CHECK(five.codes.to_vector() == Words{0, 0, 0x40000000, 0x80000000, 0xf0000000});
  CHECK(five.children.to_vector() == Links{2, 3, 4, 5, 1, 6, 7, 8});
  CHECK(five.boxes.to_vector() == std::vector<float>{0, 0, 3, 3, 0, 0, 0, 0, 0, 0, 2, 0, 0, 2, 3, 3});

  // A side of 1 is a power of two, so the cells fill a cube of side 2. x has the lowest bit.
  const Tree::Output axes = variant.run(tree_of(3, {0, 0, 1, 0, 1, 0, 1, 0, 0}));
  CHECK(axes.codes.to_vector() == Words{1U << 27, 1U << 28, 1U << 29});
  CHECK(axes.boxes.to_vector() == std::vector<float>{0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 0});

  const Tree::Output one = variant.run(tree_of(3, {5, 6, 7}));
  CHECK(one.order.to_vector() == Words{0});
  CHECK(one.children.shape() == Shape{0, 2});
  CHECK(one.boxes.shape() == Shape{0, 6});

  const Tree::Output coincident = variant.run(tree_of(2, std::vector<float>(8, -7)));
  CHECK(coincident.order.to_vector() == Words{0, 1, 2, 3});
  CHECK(coincident.children.to_vector() == Links{1, 2, 3, 4, 5, 6});

  const Tree::Output subnormal = variant.run(tree_of(2, {1e-39F, -1e-40F, -0.0F, 1e-41F}));
  CHECK(subnormal.codes.to_vector() == Words{0, 0});
  CHECK(subnormal.boxes.to_vector() == std::vector<float>(4));
}

GPUDUEL_VARIANT_TEST(Tree, "coplanar, coincident, huge, tiny and outlying points", "") {
  constexpr float largest = std::numeric_limits<float>::max();
  const std::string kind = GENERATE("coplanar", "coincident", "huge", "tiny", "outlier", "halving");
  CAPTURE(kind);
  std::vector<float> coordinates(Index{3} * 1100);
  for (Index i = 0; i < std::ssize(coordinates); ++i) {
    const auto drawn = static_cast<float>(2 * random_fraction(7, i) - 1);
    float& value = coordinates[i];
    if (kind == "coplanar") value = i % 3 == 1 ? 5e6F : drawn;
    if (kind == "coincident") value = -3;
    if (kind == "huge") value = drawn * largest;
    if (kind == "tiny") value = drawn * 3e-38F;
    if (kind == "outlier") value = i == 1000 ? -1e30F : drawn;
    // One point for each bit of the code and the rest at the origin make the tallest tree.
    if (kind == "halving")
      value = i < 90 && i % 3 == i / 3 % 3 ? std::ldexp(1.0F, static_cast<int>(-i / 9)) : 0;
  }
  const Tree::Input input = tree_of(3, coordinates);
  CHECK(check<Tree>(input, variant.run(input)).describe() == "identical");
}

GPUDUEL_VARIANT_TEST(Tree, "the vertices of a real mesh", "[data]") {
  const Tree::Input input{.points = read_array<float>(testing::data_file("spot.obj")), .dimensions = 3};
  const Tree::Output output = variant.run(input);
  CHECK(Words(output.order.begin(), output.order.begin() + 3) == Words{2503, 1394, 1395});
  CHECK(Links{output.children(0, 0), output.children(0, 1)} == Links{1796, 1797});
  CHECK(describe_tree(output) == "2930 points; the deepest leaf is 21 links down");
  CHECK(check<Tree>(input, output).describe() == "identical");
}

template <class T>
Array<T> with_swapped(const Array<T>& array, Index first, Index second) {
  std::vector<T> values = array.to_vector();
  std::swap(values[first], values[second]);
  return {array.shape(), std::move(values)};
}

TEST_CASE("tree: an unstable sort, swapped children and a stale box all differ", "[tree]") {
  const Algorithm tree = Tree::contract();
  const auto input = std::any_cast<Tree::Input>(tree.make_input({.size = "70001", .pattern = "lattice"}));
  const auto right = std::any_cast<Tree::Output>(tree.run_reference(input));
  Checker checker(tree, input);
  CHECK(checker.check(right).ok());

  Tree::Output wrong = right;
  REQUIRE(right.codes[0] == right.codes[1]);
  wrong.order = with_swapped(right.order, 0, 1);
  CHECK_THAT(checker.check(wrong).describe(), contains("order[0]"));
  wrong = right;
  wrong.children = with_swapped(right.children, 80000, 80001);
  CHECK_THAT(checker.check(wrong).describe(), contains("children[40000,0]"));
  wrong = right;
  wrong.boxes = with_swapped(right.boxes, 3, 4 * right.children(0, 0) + 3);
  CHECK_THAT(checker.check(wrong).describe(), contains("boxes[0,3]"));
}

TEST_CASE("tree: the picture outlines the nodes two links down, and survives wrong links", "[tree]") {
  const Algorithm tree = Tree::contract();
  const auto input = std::any_cast<Tree::Input>(tree.make_input({.size = "8"}));
  auto output = std::any_cast<Tree::Output>(tree.run_reference(input));
  const Picture picture = tree.picture(input, output);
  REQUIRE(!picture.annotations.marks.empty());
  CHECK(picture.annotations.legend.back().text == "boxes 2 links down");
  CHECK(picture.annotations.marks.back().points.size() == 5);

  output.children = {{7, 2}, Links(14)};
  CHECK(tree.picture(input, output).annotations.marks.empty());
}

TEST_CASE("tree: bad points are refused", "[tree]") {
  const auto refusal = [](const Tree::Input& input) { Tree::contract().require_valid(input); };
  CHECK_THROWS_WITH(refusal(tree_of(2, {})), contains("no points"));
  CHECK_THROWS_WITH(refusal(tree_of(2, {0, 0, 1, NAN})), contains("points, row 1: nan"));
  CHECK_THROWS_WITH(refusal({.points = {{1, 3}, {1, 2, 3}}}), contains("set dimensions to 3"));
}

}  // namespace
}  // namespace gpuduel
