#include "report/tables.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace gpuduel::app::report {
namespace {

Cell interval_cell(const Timing& timing) {
  if (timing.samples.size() == 1) return {.text = "one run", .tone = Tone::faint};
  return {.text = three_digits(timing.low) + "–" + three_digits(timing.high), .tone = Tone::faint};
}

Cell share_cell(std::optional<double> share, Table& table) {
  Cell cell{share ? fmt::format("{:.1f}%", 100 * *share) : ""};
  if (const std::string_view why = explanation_of_share(share); !why.empty()) table.mark(cell, "*", why);
  return cell;
}

void add_variant(Table& table, const Result& result) {
  const Cell name{.text = result.variant, .aside = result.idea};
  if (!result.ran()) {
    table.rows.push_back({name, status_cell(result.status)});
    return;
  }
  Cell time = time_cell(result, false, table);
  time.tone = Tone::strong;
  const auto on_device = [&](std::string text) {
    return result.backend() == "cpu" ? Cell{} : Cell{std::move(text)};
  };
  const std::optional<double> edge_rate = edges_per_second(result);
  table.rows.push_back({name,
                        status_cell(result.status),
                        time,
                        interval_cell(result.compute),
                        share_cell(result.share_of_ceiling, table),
                        {edge_rate ? three_digits(*edge_rate / 1e6) : ""},
                        on_device(std::to_string(result.dispatches)),
                        on_device(three_digits(result.prepare_ms)),
                        on_device(three_digits(result.upload_ms)),
                        on_device(three_digits(result.download_ms)),
                        on_device(prefixed(static_cast<double>(result.device_bytes)) + "B")});
}

void add_held_run(Table& table, const std::string& variant, const HeldRun& held) {
  std::vector<Cell> row{{.text = variant + ", equal share", .tone = Tone::faint}, status_cell(held.status)};
  if (held.status <= Status::differs) {
    row.insert(row.end(), {{three_digits(held.compute.median)},
                           interval_cell(held.compute),
                           share_cell(held.share_of_ceiling, table)});
  }
  table.rows.push_back(std::move(row));
}

/// The list of devices says why a backend has none. Its variants need not each say it again.
bool lacks_device(const Result& result, const Results& results) {
  const BackendRecord* const record = results.find(result.backend());
  return result.status == Status::skipped && record != nullptr && record->problem == result.reason;
}

}  // namespace

void Table::drop_empty_columns() {
  for (std::vector<Cell>& row : rows) row.resize(columns.size());
  for (auto column = std::ssize(columns); column-- > 0;) {
    if (!std::ranges::all_of(rows, [&](const auto& row) { return row[column].text.empty(); })) continue;
    columns.erase(columns.begin() + column);
    for (std::vector<Cell>& row : rows) row.erase(row.begin() + column);
  }
}

void Table::mark(Cell& cell, const std::string& sign, std::string_view meaning) {
  cell.text = fmt::format("{}\u00A0{}", sign, cell.text);
  add_once(footnotes, fmt::format("{} {}", sign, meaning));
}

std::vector<ColumnGroup> Table::groups() const {
  std::vector<ColumnGroup> groups;
  for (const Column& column : columns) {
    if (groups.empty() || groups.back().name != column.group) groups.push_back({column.group});
    ++groups.back().width;
  }
  return groups.size() > 1 ? groups : std::vector<ColumnGroup>{};
}

Cell status_cell(std::optional<Status> status) {
  if (!status) return {.text = "not compared", .tone = Tone::faint};
  const std::string name(name_of(*status));
  if (*status == Status::skipped) return {.text = name, .tone = Tone::faint};
  return {.text = name, .tone = *status < Status::differs ? Tone::good : Tone::bad};
}

Cell time_cell(const Result& result, bool with_transfers, Table& table) {
  Cell cell{three_digits(time_of(result, with_transfers).value)};
  if (result.was_throttled) table.mark(cell, "‡", "Heat or the power limit held the GPU's clock down.");
  if (result.fits_in_cache)
    table.mark(cell, "†", "The arrays fit in the GPU's cache, so the time says little about its memory.");
  return cell;
}

Table variants_table(const Entry& entry) {
  Table table{.columns = {{"Variant", Content::names},
                          {"Output", Content::names},
                          {"Compute ms"},
                          {"95% interval"},
                          {"Of ceiling"},
                          {"Million edges/s"},
                          {"Passes or launches"},
                          {"Prepare ms"},
                          {"Upload ms"},
                          {"Download ms"},
                          {"Device memory"}}};
  std::string absent;
  for (const Result& result : entry.main->results) {
    if (result.passed() && !entry.view.shows(result, *entry.main) && !is_faulty(result)) continue;
    if (!lacks_device(result, *entry.origin.results)) {
      add_variant(table, result);
      if (result.equal_share) add_held_run(table, result.variant, *result.equal_share);
    } else if (std::exchange(absent, result.backend()) != result.backend()) {
      table.rows.push_back({{.text = absent + "/*", .aside = "no device"}, status_cell(result.status)});
    }
  }
  const Work& work = entry.main->workload.work;
  if (work.bytes_read + work.bytes_written > 0) {
    table.footnotes.push_back(fmt::format("Any method must read {}B, write {}B and do {} operations.",
                                          prefixed(work.bytes_read), prefixed(work.bytes_written),
                                          count_text(work.operations)));
  }
  table.drop_empty_columns();
  return table;
}

Table remarks_table(const Entry& entry) {
  struct Remark {
    std::string text;
    std::vector<std::string> variants;
    std::vector<std::string> points;
  };
  std::vector<Remark> remarks;
  for (const Comparison* comparison : entry.series) {
    const auto add = [&](const std::string& text, const std::string& variant) {
      if (text.empty()) return;
      auto found = std::ranges::find(remarks, text, &Remark::text);
      if (found == remarks.end()) found = remarks.insert(found, {text});
      add_once(found->variants, variant);
      if (entry.series.size() > 1) add_once(found->points, entry.point_name(*comparison));
    };
    for (const Result& result : comparison->results) {
      if (!lacks_device(result, *entry.origin.results)) add(result.reason, result.variant);
      for (const std::string& note : result.notes) add(note, result.variant);
      if (result.equal_share) add(result.equal_share->reason, result.variant + " on an equal share");
    }
  }
  Table table{.columns = {{"Variants", Content::prose}, {"Remark", Content::prose}}};
  for (const Remark& remark : remarks)
    table.rows.push_back({{.text = joined(remark.variants), .aside = joined(remark.points)}, {remark.text}});
  return table;
}

Table crossover_table(const Entry& entry) {
  if (entry.axis != "size") return {};
  const auto cell = [](const Overtaking& overtaking) {
    return Cell{describe({size_text(overtaking.from_size), size_text(overtaking.behind_at)})};
  };
  Table table{.columns = {{"Overtakes the CPU", Content::names},
                          {"Computing alone", Content::prose},
                          {"With upload and download", Content::prose}}};
  for (const Crossover& crossover : crossovers_of(entry.series))
    table.rows.push_back(
        {{crossover.backend}, cell(crossover.compute_alone), cell(crossover.with_transfers)});
  return table;
}

}  // namespace gpuduel::app::report
