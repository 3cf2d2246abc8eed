// A line for each result, with unrounded numbers.
#include <algorithm>
#include <set>

#include "report/exports.hpp"
#include "report/markup.hpp"

namespace gpuduel::app::report {
namespace {

struct CsvField {
  std::string heading;
  std::string value;
};

/// The shortest text that reads back as the same number.
std::string csv_number(std::optional<double> number) { return number ? fmt::format("{}", *number) : ""; }

std::string csv_options(const Settings& options) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : options) settings.push_back(fmt::format("{}={}", name, value));
  return csv_text(joined(settings, " "));
}

void add_ratio(const std::string& name, const std::optional<Estimate>& ratio, std::vector<CsvField>& fields) {
  const bool has_interval = ratio && ratio->has_interval;
  fields.insert(fields.end(), {{name, ratio ? csv_number(ratio->value) : ""},
                               {name + "_low", has_interval ? csv_number(ratio->low) : ""},
                               {name + "_high", has_interval ? csv_number(ratio->high) : ""}});
}

void add_ratios(const std::optional<PairRatios>& ratios, std::vector<CsvField>& fields) {
  const auto member = [&](auto PairRatios::* ratio) {
    return ratios ? std::optional<Estimate>((*ratios).*ratio) : std::nullopt;
  };
  add_ratio("compute_ratio", member(&PairRatios::speed_up), fields);
  add_ratio("with_transfers_ratio", member(&PairRatios::with_transfers), fields);
  add_ratio("held_ratio", member(&PairRatios::held), fields);
  add_ratio("wide_ratio", member(&PairRatios::wide), fields);
  const bool has_model = ratios && ratios->model;
  fields.insert(fields.end(),
                {{"model_least", has_model ? csv_number(ratios->model->least.value) : ""},
                 {"model_most", has_model ? csv_number(ratios->model->most.value) : ""},
                 {"bottleneck", ratios && ratios->bottleneck ? csv_text(name_of(*ratios->bottleneck)) : ""}});
}

std::vector<CsvField> csv_fields(const Origin& origin, const Comparison& comparison, const Result& result) {
  const Workload& workload = comparison.workload;
  const Timing& timing = result.compute;
  const BackendRecord* const backend = origin.results->find(result.backend());
  const auto measured = [&](const auto& value) { return result.ran() ? fmt::format("{}", value) : ""; };
  const Timing* const held = held_timing(result);

  // A speed-up stands in the line of the CUDA variant that has it.
  const Analysis analysis = analyse(comparison, *origin.results);
  std::optional<SpeedUp> speed_up;
  std::optional<PairRatios> ratios;
  for (const Pairing pairing : pairings) {
    if (&result != member_of(pairing, comparison, "cuda")) continue;
    speed_up = pairing == Pairing::tuned ? analysis.speed_up : analysis.textbook_speed_up;
    ratios = ratios_of(pairing, comparison, *origin.results);
  }

  std::vector<CsvField> fields{
      {"file", csv_text(origin.file)},
      {"device", csv_text(backend != nullptr && backend->device ? backend->device->name : "")},
      {"algorithm", csv_text(workload.algorithm)},
      {"size", csv_text(workload.size)},
      {"input_values", csv_number(input_values(workload))},
      {"type", csv_text(name_of(workload.type))},
      {"options", csv_options(workload.options)},
      {"pattern", csv_text(workload.pattern)},
      {"seed", workload.is_generated() ? std::to_string(workload.seed) : ""},
      {"files", csv_text(joined(workload.files))},
      {"columns", csv_text(joined(workload.columns))},
      {"variant", csv_text(result.variant)},
      {"status", csv_text(name_of(result.status))},
      {"median_ms", measured(timing.median)},
      {"low_ms", measured(timing.low)},
      {"high_ms", measured(timing.high)},
      {"samples", measured(timing.samples.size())},
      {"prepare_ms", measured(result.prepare_ms)},
      {"upload_ms", measured(result.upload_ms)},
      {"download_ms", measured(result.download_ms)},
      {"dispatches", measured(result.dispatches)},
      {"device_bytes", measured(result.device_bytes)},
      {"bytes_read", csv_number(workload.work.bytes_read)},
      {"bytes_written", csv_number(workload.work.bytes_written)},
      {"operations", csv_number(workload.work.operations)},
      {"share_of_ceiling", csv_number(result.share_of_ceiling)},
      {"fits_in_cache", measured(result.fits_in_cache)},
      {"throttled", measured(result.was_throttled)},
      {"equal_share_ms", held != nullptr ? csv_number(held->median) : ""},
      {"speed_up", speed_up ? csv_number(speed_up->total) : ""},
      {"programming_model", speed_up ? csv_number(speed_up->programming_model) : ""},
      {"hardware_share", speed_up ? csv_number(speed_up->hardware_share) : ""},
      {"reason", csv_text(result.reason)},
      {"edges_per_s", csv_number(edges_per_second(result))},
      {"cache", csv_text(name_of(origin.results->cache))}};
  add_ratios(ratios, fields);
  return fields;
}

/// An option that has the name of another column, as `seed` does, gets a prefix.
CsvField option_field(const std::string& name, const Workload& workload,
                      const std::vector<CsvField>& others) {
  const bool is_taken = std::ranges::count(others, name, &CsvField::heading) > 0;
  CsvField field{csv_text(is_taken ? "option_" + name : name)};
  // A negative number is no formula, and must stay a number.
  if (const auto found = workload.options.find(name); found != workload.options.end())
    field.value = number_in(found->second) ? found->second : csv_text(found->second);
  return field;
}

std::string csv_line(const std::vector<CsvField>& fields, std::string CsvField::* part) {
  std::string line;
  for (const CsvField& field : fields) line += field.*part + ',';
  line.back() = '\n';
  return line;
}

}  // namespace

std::string csv_report(const Outline& outline) {
  std::set<std::string> options;
  for (const Origin& origin : outline.origins) {
    for (const Comparison& comparison : origin.results->comparisons) {
      for (const auto& option : comparison.workload.options) options.insert(option.first);
    }
  }
  const auto fields_of = [&](const Origin& origin, const Comparison& comparison, const Result& result) {
    std::vector<CsvField> fields = csv_fields(origin, comparison, result);
    for (const std::string& option : options)
      fields.push_back(option_field(option, comparison.workload, fields));
    return fields;
  };
  const Results nothing;
  std::string text = csv_line(fields_of({&nothing}, {}, {}), &CsvField::heading);
  for (const Entry& entry : outline.entries) {
    for (const Comparison* comparison : entry.series) {
      for (const Result& result : comparison->results)
        text += csv_line(fields_of(entry.origin, *comparison, result), &CsvField::value);
    }
  }
  return text;
}

}  // namespace gpuduel::app::report
