#include "report/outline.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include <gpuduel/error.hpp>

#include "formats/text/ascii.hpp"

namespace gpuduel::app::report {
namespace {

std::string card_of(const Results& results) {
  for (const char* const backend : {"cuda", "gl", "peer", "cpu"}) {
    const BackendRecord* const record = results.find(backend);
    if (record != nullptr && record->device) return record->device->name;
  }
  return "no device";
}

std::vector<Origin> origins_of(const std::vector<Results>& all, const std::vector<std::string>& files) {
  std::vector<Origin> origins;
  for (const Results& results : all) {
    const std::size_t index = origins.size();
    origins.push_back(
        {.results = &results, .file = files.empty() ? "" : files.at(index), .card = card_of(results)});
  }
  if (origins.size() == 1) return origins;
  int number = 0;
  for (Origin& origin : origins) {
    ++number;
    const std::string name = origin.file.empty() ? fmt::format("run {}", number) : origin.file;
    const auto alike = std::ranges::count(origins, origin.card, &Origin::card);
    origin.label = joined({alike > 1 ? name : "", alike < std::ssize(origins) ? origin.card : ""});
  }
  return origins;
}

/// Series along the view's axis, and of all the other comparisons along their sizes.
std::vector<Entry> entries_of(const Origin& origin, const View& view) {
  std::vector<Entry> entries;
  std::set<const Comparison*> taken;
  for (const Series& series : series_along(view.axis, *origin.results)) {
    entries.push_back({origin, view, view.axis, series, main_of(series)});
    taken.insert(series.begin(), series.end());
  }
  for (SizeSeries& series : size_series_of(*origin.results)) {
    std::erase_if(series, [&](const Comparison* comparison) { return taken.contains(comparison); });
    if (!series.empty()) entries.push_back({origin, view, "size", series, main_of(series)});
  }
  return entries;
}

[[noreturn]] void refuse_axis(const std::string& axis, const std::vector<Results>& all) {
  std::vector<std::string> axes{"size"};
  for (const Results& results : all) {
    std::set<std::string> names{"pattern"};
    for (const Comparison& comparison : results.comparisons) {
      for (const auto& option : comparison.workload.options) names.insert(option.first);
    }
    for (const std::string& name : names) {
      if (!series_along(name, results).empty()) add_once(axes, name);
    }
  }
  throw InputError(
      fmt::format("--x: these results have no sweep of '{}'; try {}", axis, joined(axes, " or ")));
}

/// After the last entry of the same work, or else of the same algorithm, or else at the end.
std::ptrdiff_t place_for(const Entry& entry, const std::vector<Entry>& entries) {
  const Workload& workload = entry.main->workload;
  std::ptrdiff_t after_work = 0;
  std::ptrdiff_t after_algorithm = std::ssize(entries);
  for (std::ptrdiff_t index = 0; index < std::ssize(entries); ++index) {
    const Workload& other = entries[index].main->workload;
    if (other.algorithm != workload.algorithm) continue;
    after_algorithm = index + 1;
    if (other.size == workload.size && settings_of(other) == settings_of(workload)) after_work = index + 1;
  }
  return after_work > 0 ? after_work : after_algorithm;
}

std::string raised(std::size_t exponent) {
  constexpr std::array digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  return (exponent < 10 ? "" : raised(exponent / 10)) + digits.at(exponent % 10);
}

std::string side_text(std::string_view side) {
  const auto count = static_cast<std::uint64_t>(formats::parse_count(side).value_or(0));
  if (count < 65536) return std::string(side);
  if (std::has_single_bit(count)) return "2" + raised(std::countr_zero(count));
  if (side.front() == '1' && side.find_last_not_of('0') == 0) return "10" + raised(side.size() - 1);
  return std::string(side);
}

}  // namespace

bool View::shows(const Result& result, const Comparison& comparison) const {
  return pairings.size() > 1 || result.backend() == "peer" ||
         &result == member_of(pairings.front(), comparison, result.backend());
}

std::string Entry::point_name(const Comparison& comparison) const {
  return axis == "size" ? size_text(comparison.workload.size) : *setting_of(comparison.workload, axis);
}

std::string Entry::title() const {
  return joined({algorithm() + " " + size_text(main->workload.size), detail});
}

std::vector<Entries> Outline::chapters() const {
  std::vector<Entries> chapters;
  for (auto first = entries.begin(); first != entries.end();) {
    const auto last = std::find_if(
        first, entries.end(), [&](const Entry& entry) { return entry.algorithm() != first->algorithm(); });
    chapters.emplace_back(first, last);
    first = last;
  }
  return chapters;
}

Outline outline_of(const std::vector<Results>& all, const std::vector<std::string>& files, const View& view) {
  Outline outline{.origins = origins_of(all, files), .view = view};
  std::vector<Entry>& entries = outline.entries;
  WorkloadLabels labels;
  for (const Origin& origin : outline.origins) {
    for (const Entry& entry : entries_of(origin, view)) {
      entries.insert(entries.begin() + place_for(entry, entries), entry);
      for (const Comparison* comparison : entry.series) labels.add(comparison->workload);
    }
  }
  if (view.axis != "size" && std::ranges::count(entries, view.axis, &Entry::axis) == 0)
    refuse_axis(view.axis, all);
  for (Entry& entry : entries) {
    const Workload& workload = entry.main->workload;
    entry.detail = joined({entry.origin.label, labels.detail_of(workload)});
    const std::string size = entry.axis == "size" ? "" : size_text(workload.size);
    entry.series_title = joined({joined({entry.algorithm(), size}, " "), entry.origin.label,
                                 labels.detail_of(without_setting(workload, entry.axis))});
  }
  return outline;
}

std::string size_text(const std::string& size) {
  std::vector<std::string> sides;
  for (std::string_view rest = size; !rest.empty();) {
    const std::string_view side = formats::take_until(rest, 'x');
    if (!formats::parse_count(side)) return size;
    sides.push_back(side_text(side));
  }
  const bool is_power = sides.size() > 1 && formats::parse_count(sides.front()) &&
                        std::ranges::count(sides, sides.front()) == std::ssize(sides);
  return is_power ? sides.front() + raised(sides.size()) : joined(sides, "×");
}

std::string prefixed(double number) {
  constexpr std::array prefixes{"n", "µ", "m", "", "k", "M", "G", "T", "P"};
  // 999.5 and up would be printed as 1000.
  const double thousands = number > 0 ? std::floor(std::log10(number / 0.9995) / 3) : 0;
  const int step = static_cast<int>(std::clamp(thousands, -3.0, 5.0));
  return fmt::format("{:.3g} {}", number / std::pow(1000.0, step), prefixes.at(step + 3));
}

std::string count_text(double count) {
  std::string text = prefixed(count);
  std::erase(text, ' ');
  return text;
}

}  // namespace gpuduel::app::report
