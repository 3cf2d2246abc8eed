#include <gpuduel/algorithms/kmeans.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include "algorithms/kmeans/columns.hpp"

namespace gpuduel {
namespace {

using Labels = std::vector<std::int32_t>;
using testing::Approx;
using testing::contains;

Array<double> column(std::vector<double> values) {
  const Index rows = std::ssize(values);
  return {{rows, 1}, std::move(values)};
}

KMeans::Output run_checked(const testing::Subject<KMeans>& variant, const KMeans::Input& input) {
  const KMeans::Output output = variant.run(input);
  CHECK(check<KMeans>(input, output).describe() == "identical");
  return output;
}

KMeans::Output on_cpu(const KMeans::Input& input) {
  return std::any_cast<KMeans::Output>(KMeans::contract().run_reference(input));
}

GPUDUEL_VARIANT_TEST(KMeans, "an empty cluster keeps its centre", "") {
  const auto output = variant.run({.points = column({0, 0, 0, 10, 10}), .init = column({0, 0, 10})});
  CHECK(output.labels.to_vector() == Labels{0, 0, 0, 2, 2});
  CHECK(output.centres.to_vector() == std::vector<double>{0, 0, 10});
  CHECK(output.inertia == 0);
  CHECK(output.iterations == 1);
}

GPUDUEL_VARIANT_TEST(KMeans, "steps are counted, and labels belong to the last centres", "") {
  KMeans::Input input{.points = column({0, 2, 4, 12, 14, 16}), .init = column({0, 2})};
  const auto settled = variant.run(input);
  CHECK(settled.centres.to_vector() == std::vector<double>{2, 14});
  CHECK(settled.inertia == 16);
  CHECK(settled.iterations == 2);

  input.iterations = 1;
  const auto stopped = variant.run(input);
  CHECK(stopped.centres[1] == Approx(9.6));
  CHECK(stopped.labels.to_vector() == Labels{0, 0, 0, 1, 1, 1});
  CHECK_THAT(KMeans::contract().warnings(input, stopped).at(0), contains("limit of 1 iteration,"));
}

GPUDUEL_VARIANT_TEST(KMeans, "one cluster is the mean, and n clusters are the points", "") {
  const Array<double> points = generate_points({}, 37, 3);
  const auto one = run_checked(variant, {.points = points, .k = 1, .restarts = 2});
  double mean = 0;
  for (Index row = 0; row < 37; ++row) mean += points(row, 2) / 37;
  CHECK(one.centres[2] == Approx(mean).epsilon(1e-7));

  const auto all = run_checked(variant, {.points = points, .k = 37, .restarts = 2});
  CHECK(all.inertia == 0);
  CHECK(std::set(all.labels.begin(), all.labels.end()).size() == 37);
}

GPUDUEL_VARIANT_TEST(KMeans, "fewer distinct points than clusters leave some empty", "") {
  const KMeans::Input input{.points = column({7, 7, 3, 7, 3}), .k = 5};
  const auto output = run_checked(variant, input);
  CHECK(output.inertia == 0);
  CHECK_THAT(KMeans::contract().warnings(input, output).at(0), contains("no points: 3 of 5"));
}

GPUDUEL_VARIANT_TEST(KMeans, "columns keep their digits at any scale and offset", "") {
  const double unit = GENERATE(1.0, 1e-100, 1e100);
  std::vector<double> values{1e12 + 1, 1e-20, 1e12 + 2, 3e-20, 1e12 + 101, 5e-20, 1e12 + 102, 9e-20};
  for (double& value : values) value *= unit;
  const auto output = run_checked(variant, {.points = {{4, 2}, values}, .k = 2});
  const Index low = output.labels[0];
  CHECK(output.labels[3] == 1 - low);
  CHECK(output.centres(low, 0) / unit - 1e12 == Approx(1.5).margin(1e-3));
  CHECK(output.centres(low, 1) / unit * 1e20 == Approx(2));
  CHECK(output.centres(1 - low, 1) / unit * 1e20 == Approx(7));
  CHECK(output.inertia / unit / unit == Approx(1).epsilon(1e-2));
}

GPUDUEL_VARIANT_TEST(KMeans, "tight clusters far from the median defeat no filter", "") {
  std::vector<double> values = generate_points({}, 600, 5).to_vector();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto group = static_cast<int>(i / 5 % 3);
    values[i] += 3000 * group;
  }
  run_checked(variant, {.points = {{600, 5}, values}, .k = 12, .iterations = 8, .restarts = 2});
}

// Every coordinate loses almost half a unit of its half, and all the losses favour the wrong centre.
GPUDUEL_VARIANT_TEST(KMeans, "rounding to halves that always errs one way defeats no filter", "") {
  constexpr Index columns = 128;
  constexpr Index k = 40;
  constexpr double unit = 0x1p-10;
  std::vector<double> points(k * columns, 0);  // So that the medians are 0.
  std::vector<double> centres(k * columns, 0);
  for (Index column = 0; column < columns; ++column) {
    const bool is_left = column < columns / 2;
    points[column] = is_left ? 1 + 0.49 * unit : 1 + 0.51 * unit;
    centres[column] = is_left ? 1 + 0.49 * unit : 0;
    centres[columns + column] = is_left ? 0 : 1 + 0.51 * unit;
  }
  points[0] += 10 * unit;
  const KMeans::Input input{
      .points = {{k, columns}, points}, .iterations = 0, .init = {{k, columns}, centres}};
  CHECK(run_checked(variant, input).labels[0] == 0);
}

// Halves hold these numbers exactly. But the last column makes the scores so large that every product which
// favours centre 1 is just under their last place.
GPUDUEL_VARIANT_TEST(KMeans, "tensor cores' truncated sums defeat no filter", "") {
  constexpr Index columns = 128;
  constexpr Index k = 40;
  std::vector<double> points(k * columns, 0);
  std::vector<double> centres(k * columns, 0);
  std::fill_n(points.begin(), columns - 1, 33.0 / 64);
  std::fill_n(centres.begin() + columns, columns - 1, 15.0 / 16);
  for (Index centre = 0; centre < k; ++centre) centres[(centre + 1) * columns - 1] = centre < 2 ? 3072 : 4000;
  const KMeans::Input input{
      .points = {{k, columns}, points}, .iterations = 0, .init = {{k, columns}, centres}};
  CHECK(run_checked(variant, input).labels[0] == 1);
}

GPUDUEL_VARIANT_TEST(KMeans, "an outlier that leaves the rest too small for halves defeats no filter", "") {
  constexpr Index columns = 128;
  constexpr Index k = 40;
  std::vector<double> values = generate_points({}, k + 1, columns).to_vector();
  std::fill_n(values.begin(), columns, 0.5);  // The shortest centre would win if the products were lost.
  values.back() = GENERATE(0x1.8p28, 0x1p70);
  const Array<double> points({k + 1, columns}, values);
  values.resize(k * columns);
  const auto output = variant.run({.points = points, .iterations = 0, .init = {{k, columns}, values}});
  for (int point = 0; point < k; ++point) CHECK(output.labels[point] == point);
}

GPUDUEL_VARIANT_TEST(KMeans, "where every point ties among many centres, the first wins", "") {
  constexpr Index rows = 1061;
  constexpr Index columns = 16;
  constexpr Index distinct = 129;
  const Array<double> places = generate_points({}, distinct, columns);
  const auto in_turn = [&](Index count) {
    std::vector<double> values(count * columns);
    for (Index i = 0; i < count * columns; ++i) values[i] = places[i % places.size()];
    return Array<double>({count, columns}, values);
  };
  Labels firsts(rows);
  for (int point = 0; point < rows; ++point) firsts[point] = point % distinct;
  const auto output = variant.run({.points = in_turn(rows), .iterations = 0, .init = in_turn(2 * distinct)});
  CHECK(output.labels.to_vector() == firsts);
}

GPUDUEL_VARIANT_TEST(KMeans, "iris and Old Faithful reach their published inertia", "[data]") {
  const auto iris =
      run_checked(variant, {.points = read_array<double>(testing::data_file("iris.csv")), .k = 3});
  CHECK(iris.inertia == Approx(78.85144).epsilon(1e-6));
  const auto geyser =
      run_checked(variant, {.points = read_array<double>(testing::data_file("faithful.csv")), .k = 2});
  CHECK(geyser.inertia == Approx(8901.7687).epsilon(1e-6));
}

TEST_CASE("kmeans: starts are drawn by squared distance", "[kmeans]") {
  constexpr int draws = 6000;
  int seen[3][3] = {};
  for (int seed = 0; seed < draws; ++seed) {
    const auto output = on_cpu({column({0, 1, 3}), 2, 0, 1, static_cast<std::uint64_t>(seed)});
    ++seen[std::min(2, static_cast<int>(output.centres[0]))]
          [std::min(2, static_cast<int>(output.centres[1]))];
  }
  const double chances[3][3] = {{0, 0.1, 0.9}, {0.2, 0, 0.8}, {9.0 / 13, 4.0 / 13, 0}};
  for (const int first : {0, 1, 2}) {
    for (const int second : {0, 1, 2}) {
      const double expected = draws * chances[first][second] / 3;
      CHECK(std::abs(seen[first][second] - expected) <= 4 * std::sqrt(expected));
    }
  }
}

TEST_CASE("kmeans: the picture shows each cluster where it lies", "[kmeans]") {
  // The first column tells nothing, so the other two are drawn.
  const KMeans::Input input{.points = {{4, 3}, {5, 0, 0, 5, 1, 1, 5, 9, 9, 5, 10, 10}}, .k = 2};
  const auto output = on_cpu(input);
  const Picture picture = KMeans::contract().picture(input, output);
  CHECK(picture.at(36, 763) == label_colour(output.labels[0]));
  CHECK(picture.at(763, 36) == label_colour(output.labels[3]));
  CHECK_THAT(KMeans::contract().summarise(input, output), contains("2  5, 9.5, 9.5\n"));
}

TEST_CASE("kmeans: a column that drowns the others gets a warning", "[kmeans]") {
  const auto warnings_with = [](double width) {
    const KMeans::Input input{.points = {{4, 2}, {1e9, 0, 1e9 + 1, 0, 1e9, width, 1e9 + 1, width}}, .k = 2};
    return KMeans::contract().warnings(input, on_cpu(input));
  };
  CHECK(warnings_with(9).empty());
  CHECK_THAT(warnings_with(11).at(0), contains("coordinate 2 has over 99% of the variance"));
}

TEST_CASE("kmeans: bad points and options are refused", "[kmeans]") {
  const auto refusal = [](const KMeans::Input& input) { KMeans::contract().require_valid(input); };
  const Array<double> two = column({0, 1});
  CHECK_THROWS_WITH(refusal({.points = column({})}), contains("no points"));
  CHECK_THROWS_WITH(refusal({.points = two, .k = 3}), contains("more than the 2 points"));
  CHECK_THROWS_WITH(refusal({.points = two, .k = 0}), contains("--k"));
  CHECK_THROWS_WITH(refusal({.points = two, .k = 1, .iterations = -1}), contains("--iterations"));
  CHECK_THROWS_WITH(refusal({.points = two, .k = 1, .restarts = 0}), contains("--restarts"));
  CHECK_THROWS_WITH(refusal({.points = two, .k = 1, .init = two}), contains("--init has 2 rows"));
  CHECK_THROWS_WITH(refusal({.points = two, .init = {{1, 2}, {0, 1}}}), contains("--init has 2 columns"));
  CHECK_THROWS_WITH(refusal({.points = generate_points({}, 9, 129)}), contains("128 columns"));
  CHECK_THROWS_WITH(refusal({.points = column({0, NAN}), .k = 1}), contains("row 1: nan"));
  CHECK_THROWS_WITH(refusal({.points = column({-1e308, 1e308}), .k = 1}), contains("rescale"));
}

GPUDUEL_TEST("kmeans finds each column's median and range, also where a sample misleads", "[kmeans]") {
  for (const Index rows : {1, 2, 5, 8192, 8193, 327'679, 327'680}) {
    // Scrambled; rising; two values; and large only in the rows that the largest sizes sample.
    const auto value_at = [](Index row, Index column) {
      return static_cast<double>(
          std::array{row * 7919 % 100'003, row, row % 2, row % 40 == 0 ? 1'000'000 : -row}.at(column));
    };
    std::vector<double> values(4 * rows);
    for (Index i = 0; i < 4 * rows; ++i) values[i] = value_at(i / 4, i % 4);
    const Array<double> table({rows, 4}, values);
    const auto [medians, ranges] = column_statistics(table);
    for (Index column = 0; column < 4; ++column) {
      std::vector<double> sorted(rows);
      for (Index row = 0; row < rows; ++row) sorted[row] = table(row, column);
      std::ranges::sort(sorted);
      CAPTURE(rows, column);
      CHECK(medians[column] == (sorted[(rows - 1) / 2] + sorted[rows / 2]) / 2);
      for (const ColumnRange range : {ranges[column], column_ranges(table)[column]}) {
        CHECK(range.least == sorted.front());
        CHECK(range.greatest == sorted.back());
      }
    }
  }
}

GPUDUEL_TEST("a column's range takes the sign of its first zero, however threads share the rows",
             "[kmeans]") {
  constexpr Index rows = 1 << 20;
  for (const double first : {0.0, -0.0}) {
    std::vector<double> zeros(rows, -first);
    zeros[0] = first;
    const ColumnRange range = column_ranges(column(zeros)).at(0);
    CHECK(std::signbit(range.least) == std::signbit(first));
    CHECK(std::signbit(range.greatest) == std::signbit(first));
  }
}

}  // namespace
}  // namespace gpuduel
