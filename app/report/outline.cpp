#include "report/outline.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include <fmt/format.h>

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

const Comparison* main_of(const SizeSeries& series) {
  const Comparison* main = nullptr;
  std::size_t most = 0;
  for (const Comparison* comparison : series) {
    std::vector<std::string> backends;
    for (const Result& result : comparison->results) {
      // The reference is left out of sizes at which it would take minutes.
      if (result.ran() && result.backend() != "cpu") add_once(backends, result.backend());
    }
    if (backends.size() < most) continue;
    most = backends.size();
    main = comparison;
  }
  return main;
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

Outline outline_of(const std::vector<Results>& all, const std::vector<std::string>& files) {
  Outline outline{.origins = origins_of(all, files)};
  std::vector<Entry>& entries = outline.entries;
  for (const Origin& origin : outline.origins) {
    for (const SizeSeries& series : size_series_of(*origin.results)) {
      const Entry entry{.origin = origin, .series = series, .main = main_of(series)};
      entries.insert(entries.begin() + place_for(entry, entries), entry);
    }
  }
  WorkloadLabels labels;
  for (const Entry& entry : entries) labels.add(entry.main->workload);
  for (Entry& entry : entries)
    entry.detail = joined({entry.origin.label, labels.detail_of(entry.main->workload)});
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

std::string factor_text(double factor) { return three_digits(factor) + "×"; }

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
