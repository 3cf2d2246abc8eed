#include "algorithms/kmeans/columns.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include <gpuduel/reference.hpp>

namespace gpuduel {
namespace {

/// The values of a column that lie in a range, and how many lie below it.
struct ColumnPart {
  std::vector<double> inside;
  Index below = 0;
  ColumnRange whole_column;

  bool holds_middle_of(Index rows) const {
    return below <= (rows - 1) / 2 && rows / 2 < below + std::ssize(inside);
  }

  double median_of(Index rows) {
    const auto middle = inside.begin() + (rows / 2 - below);
    std::ranges::nth_element(inside, middle);
    if (rows % 2 == 1) return *middle;
    return *std::max_element(inside.begin(), middle) / 2 + *middle / 2;
  }
};

std::vector<double> every_nth_of(const Array<double>& table, Index column, Index stride) {
  std::vector<double> values(ceil_div(table.rows(), stride));
  for (Index i = 0; i < std::ssize(values); ++i) values[i] = table(i * stride, column);
  return values;
}

/// The middle of a sample, four standard deviations either way, nearly always holds the median of all
/// (Floyd and Rivest).
ColumnRange likely_middle(const Array<double>& table, Index column) {
  std::vector<double> sample = every_nth_of(table, column, ceil_div(table.rows(), 8192));
  const Index half = std::ssize(sample) / 2;
  const auto margin = static_cast<Index>(2 * std::sqrt(sample.size()));
  const auto ranked = [&](Index rank) {
    const auto place = sample.begin() + std::clamp<Index>(rank, 0, std::ssize(sample) - 1);
    std::ranges::nth_element(sample, place);
    return *place;
  };
  return {.least = ranked(half - margin), .greatest = ranked(half + margin)};
}

std::vector<ColumnPart> parts_within(const Array<double>& table, const std::vector<ColumnRange>& ranges) {
  const Index columns = table.columns();
  std::vector<ColumnPart> parts(columns);
  std::mutex merging;
  parallel_for(table.rows(), 4 * columns, [&](Index begin, Index end) {
    std::vector<ColumnPart> own(columns);
    for (Index row = begin; row < end; ++row) {
      for (Index column = 0; column < columns; ++column) {
        const double value = table[row * columns + column];
        // Counts instead of branches, since half of the values lie on either side.
        const Index is_below = value < ranges[column].least ? 1 : 0;
        const Index is_above = value > ranges[column].greatest ? 1 : 0;
        own[column].below += is_below;
        own[column].whole_column.widen(value);
        if (is_below + is_above == 0) own[column].inside.push_back(value);
      }
    }
    const std::scoped_lock lock(merging);
    for (Index column = 0; column < columns; ++column) {
      std::vector<double>& inside = parts[column].inside;
      inside.insert(inside.end(), own[column].inside.begin(), own[column].inside.end());
      parts[column].below += own[column].below;
      parts[column].whole_column.widen(own[column].whole_column);
    }
  });
  return parts;
}

}  // namespace

ColumnStatistics column_statistics(const Array<double>& table) {
  const Index rows = table.rows();
  const auto for_each_column = [&](const auto& visit) {
    parallel_for(table.columns(), 16 * rows, [&](Index begin, Index end) {
      for (Index column = begin; column < end; ++column) visit(column);
    });
  };
  std::vector<ColumnRange> middles(table.columns());
  for_each_column([&](Index column) { middles[column] = likely_middle(table, column); });
  std::vector<ColumnPart> parts = parts_within(table, middles);

  ColumnStatistics found{.medians = std::vector<double>(table.columns())};
  for (const ColumnPart& part : parts) found.ranges.push_back(part.whole_column);
  for_each_column([&](Index column) {
    if (!parts[column].holds_middle_of(rows)) parts[column] = {.inside = every_nth_of(table, column, 1)};
    // Adding zero turns -0 into 0. They tie, so the threads' order would decide between them.
    found.medians[column] = parts[column].median_of(rows) + 0.0;
  });
  return found;
}

}  // namespace gpuduel
