#include "core/column_ranges.hpp"

#include <map>
#include <mutex>
#include <utility>

#include <gpuduel/reference.hpp>

namespace gpuduel {
namespace {

std::vector<ColumnRange> ranges_of_rows(const Array<double>& table, Index begin, Index end) {
  // A range stays in registers for so many rows.
  constexpr Index block = 16;
  const Index columns = table.columns();
  std::vector<ColumnRange> ranges(columns);
  for (Index first = begin; first < end; first += block) {
    const Index last = std::min(first + block, end);
    for (Index column = 0; column < columns; ++column) {
      ColumnRange range;
      for (Index row = first; row < last; ++row) range.widen(table[row * columns + column]);
      ranges[column].widen(range);
    }
  }
  return ranges;
}

}  // namespace

std::vector<ColumnRange> column_ranges(const Array<double>& table) {
  if (table.size() == 0) return {};
  std::map<Index, std::vector<ColumnRange>> by_first_row;
  std::mutex adding;
  parallel_for(table.rows(), 4 * table.columns(), [&](Index begin, Index end) {
    std::vector<ColumnRange> own = ranges_of_rows(table, begin, end);
    const std::scoped_lock lock(adding);
    by_first_row[begin] = std::move(own);
  });
  std::vector<ColumnRange> ranges(table.columns());
  for (const auto& [first_row, part] : by_first_row) {
    for (Index column = 0; column < table.columns(); ++column) ranges[column].widen(part[column]);
  }
  return ranges;
}

}  // namespace gpuduel
