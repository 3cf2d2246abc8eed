#include "trace/trace_text.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/outputs.hpp"
#include "formats/images/picture_size.hpp"
#include "terminal/json_string.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::app {
namespace {

constexpr Index list_width = 8;
constexpr Index longest_line = 110;
/// Up to this many values may share a line, and this many rows or columns are never cut.
constexpr Index short_length = 16;

/// The rows, or the columns, of an array and where its new values lie among them.
class Axis {
 public:
  /// Stands for the places that are left out.
  static constexpr Index gap = -1;

  explicit Axis(Index length) : length_(length), first_new_(length) {}

  void see_new(Index place) {
    first_new_ = std::min(first_new_, place);
    last_new_ = std::max(last_new_, place);
  }

  std::vector<Index> shown(bool whole) const {
    constexpr Index head = 4;
    constexpr Index tail = 2;
    std::vector<Index> places;
    for (Index place = 0; place < length_; ++place) {
      const bool is_new = first_new_ <= place && place <= last_new_;
      const bool is_near_an_end = place < first_new_ + head || place > last_new_ - tail;
      if (whole || length_ <= short_length || (is_new && is_near_an_end)) {
        places.push_back(place);
      } else if (places.empty() || places.back() != gap) {
        places.push_back(gap);
      }
    }
    return places;
  }

 private:
  Index length_;
  Index first_new_;
  Index last_new_ = -1;
};

std::string value_as_text(const Scalar& value) { return is_unwritten(value) ? "." : to_text(value); }
std::string value_as_json(const Scalar& value) { return is_unwritten(value) ? "null" : json_number(value); }

/// A list's rows are labelled with the index of their first value.
std::string as_table(const Snapshot& array, bool whole) {
  const AnyArray& values = array.values;
  const Index width = array.width(list_width);
  Axis down(ceil_div(values.size(), width));
  Axis across(width);
  for (Index index = 0; index < values.size(); ++index) {
    if (!array.is_new(index)) continue;
    down.see_new(index / width);
    across.see_new(index % width);
  }

  const std::vector<Index> columns = across.shown(whole);
  const std::string indent = "  ";
  std::vector<Row> table;
  if (width > short_length) {
    Row& heading = table.emplace_back(Row{indent, ""});
    for (const Index x : columns) heading.push_back(x == Axis::gap ? "" : fmt::format("[{}]", x));
  }
  for (const Index y : down.shown(whole)) {
    if (y == Axis::gap) {
      table.push_back({indent, "..."});
      continue;
    }
    Row& row = table.emplace_back(Row{indent, fmt::format("[{}]", values.rank() > 1 ? y : y * width)});
    for (const Index x : columns) {
      if (y * width + x >= values.size()) break;
      row.push_back(x == Axis::gap ? "..." : value_as_text(values.at(y * width + x)));
    }
  }
  return lay_out(table, 0);
}

Snapshot channel_of(const Snapshot& array, Index channel) {
  const auto pick = [&](const AnyArray& texels) {
    return with_element_type(texels.type(), [&]<class T>(T) {
      const Array<T> typed = texels.as<T>();
      std::vector<T> values;
      for (Index index = channel; index < typed.size(); index += typed.columns())
        values.push_back(typed[index]);
      return AnyArray({texels.rows(), texels.shape()[1]}, std::move(values));
    });
  };
  return {.name = fmt::format("{}.{}", array.name, "rgba"[channel]),
          .values = pick(array.values),
          .before = array.before ? std::optional(pick(*array.before)) : std::nullopt};
}

/// Such as ", size 8x4". Nothing for the upload or a library's call.
std::string size_remark(std::span<const Index> size) {
  if (std::ranges::all_of(size, [](Index side) { return side == 0; })) return "";
  while (size.size() > 1 && size.back() == 1) size = size.first(size.size() - 1);
  return fmt::format(", size {}", fmt::join(size, "x"));
}

}  // namespace

std::string as_text(const Snapshot& array, bool whole) {
  if (array.channels() > 1) {
    std::string text;
    for (Index channel = 0; channel < array.channels(); ++channel) {
      const Snapshot one = channel_of(array, channel);
      text += one.has_changed() ? as_text(one, whole) : fmt::format("    {}: as before\n", one.name);
    }
    return text;
  }
  const AnyArray& values = array.values;
  // The last dimension first, as --size writes a grid.
  const Shape size(values.shape().rbegin() + (formats::has_channels(values) ? 1 : 0), values.shape().rend());
  const std::string text = fmt::format("    {} ({}{}{}):", array.name, fmt::join(size, "x"),
                                       size.empty() ? "" : " ", name_of(values.type()));
  if (values.size() <= (values.rank() > 1 ? 1 : short_length)) {
    std::string line = text;
    for (Index index = 0; index < values.size(); ++index) line += ' ' + value_as_text(values.at(index));
    if (std::ssize(line) <= longest_line) return line + '\n';
  }
  return text + '\n' + as_table(array, whole);
}

std::string as_text(const TracedPass& pass, bool whole) {
  std::string text = fmt::format("{}. {}{}\n", pass.number, pass.program, size_remark(pass.size));
  std::vector<std::string> unchanged;
  for (const Snapshot& array : pass.arrays) {
    if (array.has_changed()) {
      text += as_text(array, whole);
    } else {
      unchanged.push_back(array.name);
    }
  }
  return unchanged.empty() ? text : text + fmt::format("    as before: {}\n", fmt::join(unchanged, ", "));
}

std::string as_json(const TracedPass& pass) {
  std::vector<std::string> arrays;
  arrays.reserve(pass.arrays.size());
  for (const Snapshot& array : pass.arrays) {
    arrays.push_back(fmt::format(R"({{"name": {}, "type": "{}", "shape": [{}], "values": {}}})",
                                 json_string(array.name), name_of(array.values.type()),
                                 fmt::join(array.values.shape(), ", "),
                                 nested_list(array.values, value_as_json)));
  }
  return fmt::format(R"({{"number": {}, "program": {}, "size": [{}], "arrays": [{}]}})", pass.number,
                     json_string(pass.program), fmt::join(pass.size, ", "), fmt::join(arrays, ", "));
}

}  // namespace gpuduel::app
