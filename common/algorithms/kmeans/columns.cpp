#include "algorithms/kmeans/columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <span>

#include <gpuduel/reference.hpp>

namespace gpuduel {
namespace {

/// The values of a column that lie in a range, and how many lie below it.
struct ColumnPart {
  std::vector<double> inside;
  Index below = 0;
  ColumnRange whole_column;

  void add(std::span<const double> more_inside, Index more_below, ColumnRange range) {
    inside.insert(inside.end(), more_inside.begin(), more_inside.end());
    below += more_below;
    whole_column.widen(range);
  }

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

/// A part for each column.
using Parts = std::vector<ColumnPart>;

Parts parts_of_rows(const Array<double>& table, const std::vector<ColumnRange>& ranges, Index begin,
                    Index end) {
  // A column's counts stay in registers for so many rows.
  constexpr Index block = 32;
  const Index columns = table.columns();
  Parts parts(columns);
  std::array<double, block> inside{};
  for (ColumnPart& part : parts) part.inside.reserve((end - begin) / 16);  // A little over the usual share.
  for (Index first = begin; first < end; first += block) {
    for (Index column = 0; column < columns; ++column) {
      const ColumnRange wanted = ranges[column];
      ColumnRange seen;
      Index found = 0;
      Index below = 0;
      for (Index row = first; row < std::min(first + block, end); ++row) {
        const double value = table[row * columns + column];
        // Counts instead of branches, since half of the values lie on either side.
        const Index is_below = value < wanted.least ? 1 : 0;
        const Index is_above = value > wanted.greatest ? 1 : 0;
        seen.widen(value);
        below += is_below;
        inside[found] = value;
        found += 1 - is_below - is_above;
      }
      parts[column].add(std::span(inside).first(found), below, seen);
    }
  }
  return parts;
}

/// Each thread's own.
std::vector<Parts> parts_within(const Array<double>& table, const std::vector<ColumnRange>& ranges) {
  std::vector<Parts> of_threads;
  std::mutex adding;
  parallel_for(table.rows(), 4 * table.columns(), [&](Index begin, Index end) {
    Parts own = parts_of_rows(table, ranges, begin, end);
    const std::scoped_lock lock(adding);
    of_threads.push_back(std::move(own));
  });
  return of_threads;
}

ColumnPart joined(const std::vector<Parts>& of_threads, Index column) {
  ColumnPart all;
  std::size_t count = 0;
  for (const Parts& parts : of_threads) count += parts[column].inside.size();
  all.inside.reserve(count);
  for (const Parts& parts : of_threads)
    all.add(parts[column].inside, parts[column].below, parts[column].whole_column);
  return all;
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
  const std::vector<Parts> of_threads = parts_within(table, middles);

  ColumnStatistics found{.medians = std::vector<double>(table.columns()),
                         .ranges = std::vector<ColumnRange>(table.columns())};
  for_each_column([&](Index column) {
    ColumnPart part = joined(of_threads, column);
    found.ranges[column] = part.whole_column;
    if (!part.holds_middle_of(rows)) part = {.inside = every_nth_of(table, column, 1)};
    // Adding zero turns -0 into 0. They tie, so the threads' order would decide between them.
    found.medians[column] = part.median_of(rows) + 0.0;
  });
  return found;
}

}  // namespace gpuduel
