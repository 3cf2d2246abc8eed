#include <gpuduel/algorithms/spmv.hpp>
#include <gpuduel/check.hpp>
#include <gpuduel/testing.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/exact_case.hpp"
#include "support/graphs.hpp"

namespace gpuduel {
namespace {

using Floats = std::vector<float>;
using Subject = testing::Subject<Spmv>;

SparseMatrix one_row(const Floats& values) {
  testing::Whole columns(values.size());
  std::iota(columns.begin(), columns.end(), 0);
  return {std::ssize(values), {0, static_cast<std::int32_t>(values.size())}, columns, values};
}

/// A peer adds in an order of its own, so it need only keep the bound.
void check_values(const Subject& variant, const Spmv::Input& input, const Floats& expected) {
  const Spmv::Output output = variant.run(input);
  if (variant.info.rule) {
    CHECK(check<Spmv>(input, output, variant.info.rule).ok());
  } else {
    CHECK(output.values.to_vector() == expected);
  }
}

GPUDUEL_VARIANT_TEST(Spmv, "a matrix need not be square, nor have entries in every row", "") {
  const std::vector<SparseMatrix::Entry> entries{{2, 4, 3}, {0, 1, 2}, {2, 0, -1}, {0, 1, 0.5}};
  const SparseMatrix wide = SparseMatrix::from_entries(4, 5, entries);
  CHECK(variant.run({.matrix = wide}).values.to_vector() == Floats{2.5, 0, 2, 0});
  CHECK(variant.run({.matrix = wide, .x = {1, 2, 3, 4, 5}}).values.to_vector() == Floats{5, 0, 14, 0});
  const SparseMatrix tall(1, {0, 1, 1, 2}, {0, 0}, {2, 3});
  CHECK(variant.run({.matrix = tall, .x = {4}}).values.to_vector() == Floats{8, 0, 12});
  CHECK(variant.run({.matrix = SparseMatrix::from_entries(2, 0, {})}).values.to_vector() == Floats{0, 0});
  CHECK(variant.run({.matrix = SparseMatrix::from_entries(0, 2, {})}).values.size() == 0);
}

GPUDUEL_VARIANT_TEST(Spmv, "a row is added in pairs", "") {
  // One after another, these would give 2^24 and 7004.5825.
  check_values(variant, {.matrix = one_row({0x1p24F, 1, 1, 1})}, {0x1p24F + 2});
  check_values(variant, {.matrix = one_row(Floats(70'001, 0.1F))}, {7000.1001F});
}

GPUDUEL_VARIANT_TEST(Spmv, "pairs start at the start of each row", "") {
  const SparseMatrix matrix(4, {0, 1, 5}, {0, 0, 1, 2, 3}, {7, 0x1p24F, 1, 1, 1});
  check_values(variant, {.matrix = matrix}, {7, 0x1p24F + 2});
}

GPUDUEL_VARIANT_TEST(Spmv, "a NaN in x reaches only the rows that have its column", "") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const SparseMatrix matrix(3, {0, 3, 4, 4, 6}, {0, 1, 2, 1, 0, 1}, {1, 1, 1, 2, 0, 1});
  const Array<float> values = variant.run({.matrix = matrix, .x = {nan, 3, nan}}).values;
  CHECK(std::isnan(values[0]));
  CHECK(values[1] == 6);
  CHECK(values[2] == 0);
  CHECK(std::isnan(values[3]));
}

GPUDUEL_VARIANT_TEST(Spmv, "one job takes matrices whose rows have other lengths", "") {
  const SparseMatrix star = testing::inward_star(700);
  Run run = variant.prepare({.matrix = star});
  for (const SparseMatrix& matrix : {star, star.reversed(), star}) {
    const Spmv::Input input{.matrix = matrix};
    run.upload(input);
    run.compute();
    CHECK(check<Spmv>(input, std::any_cast<Spmv::Output>(run.download())).ok());
  }
  CHECK_THROWS_AS(run.upload(Spmv::Input{.matrix = star.undirected()}), InputError);
}

GPUDUEL_VARIANT_TEST(Spmv, "published matrices", "") {
  struct Known {
    const char* file;
    Index entries;
    float first;
    float largest;
    Index largest_row;
    double sum;
  };
  for (const Known& known : {Known{"jagmesh7.mtx", 7450, 5, 7, 1, 7450},
                             Known{"zenios.mtx", 27191, 0, 5.38445759F, 24, 250.745118},
                             Known{"lp_e226.mtx", 2768, 9, 1260.33008F, 150, -3157.90991}}) {
    INFO(known.file);
    const Spmv::Input input{.matrix = testing::published(known.file)};
    CHECK(input.matrix.entries() == known.entries);
    const Array<float> values = variant.run(input).values;
    CHECK(check<Spmv>(input, {values}, variant.info.rule).ok());
    if (variant.info.rule) continue;
    CHECK(values[0] == known.first);
    CHECK(values[known.largest_row] == known.largest);
    CHECK(std::ranges::max_element(values) - values.begin() == known.largest_row);
    CHECK(std::accumulate(values.begin(), values.end(), 0.0) == testing::Approx(known.sum).epsilon(5e-9));
  }
}

TEST_CASE("spmv's checks catch a lost entry", "[spmv]") {
  const Algorithm spmv = Spmv::contract();
  const auto without_last_of_hub = [&](const std::any& given) {
    auto input = std::any_cast<Spmv::Input>(given);
    const SparseMatrix matrix = input.matrix;
    Floats values = matrix.values().to_vector();
    values[matrix.starts()[1] - 1] = 0;
    input.matrix = {matrix.columns(), matrix.starts(), matrix.indices(), values};
    return spmv.run_reference(input);
  };

  const std::any short_rows = spmv.make_input({.size = "200", .pattern = "star"});
  CHECK(Checker(spmv, short_rows).check(spmv.run_reference(short_rows), Rule::within_bound).ok());
  CHECK(Checker(spmv, short_rows).check(without_last_of_hub(short_rows), Rule::within_bound).mismatch);

  // In a long row the bound admits it, and only the exact cases do not.
  const std::any long_row = spmv.make_input({.size = "200001", .pattern = "star"});
  CHECK(Checker(spmv, long_row).check(without_last_of_hub(long_row)).mismatch);
  for (const int number : {0, 1}) {
    const AnyExactCase exact = exact_case_for(spmv, long_row, number).value();
    CHECK(fault_in(spmv, exact, without_last_of_hub(exact.input)));
  }
}

TEST_CASE("spmv refuses an x of another length", "[spmv]") {
  CHECK_THROWS_WITH(Spmv::contract().require_valid(Spmv::Input{.matrix = one_row({1, 2, 3}), .x = {1, 2}}),
                    testing::contains("3 columns"));
}

}  // namespace
}  // namespace gpuduel
