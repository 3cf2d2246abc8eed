// The tables that set GL against CUDA.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "report/tables.hpp"

namespace gpuduel::app::report {
namespace {

std::string group_of(Pairing pairing) { return pairing == Pairing::tuned ? "Tuned" : "Textbook"; }

template <class Ratio>
Cell ratio_cell(const std::optional<Ratio>& ratio, Tone tone = Tone::plain) {
  if (!ratio) return {};
  const RatioText text = text_of(*ratio, typeset_signs);
  return {text.value, text.margin, tone};
}

Cell bottleneck_cell(Bottleneck bottleneck, Table& table) {
  add_once(table.footnotes, std::string(explanation_of(bottleneck)));
  return {.text = std::string(name_of(bottleneck)), .tone = Tone::faint};
}

Cell model_cell(const PairRatios& ratios, const Results& results, Table& table) {
  if (ratios.bottleneck) return bottleneck_cell(*ratios.bottleneck, table);
  Cell cell = ratio_cell(ratios.model);
  if (ratios.held && !ratios.wide && are_on_one_gpu(results, "gl-wide", "cuda"))
    table.mark(cell, "*", "From held CUDA alone: gl-wide cannot run these shaders, or did not pass.");
  return cell;
}

Cell member_cell(const Result* member, Pairing pairing, const View& view, Table& table) {
  if (member == nullptr) return {};
  if (!member->passed()) return status_cell(member->status);
  Cell cell = time_cell(*member, view.with_transfers, table);
  const std::string name = member->variant.substr(member->variant.find('/') + 1);
  if (name != name_of(pairing) && name != "reference") cell.aside = name;
  return cell;
}

/// Its first column names the comparisons that `add_duel` adds.
Table duel_table(const std::string& first_heading, const View& view) {
  Table table{.columns = {{first_heading, Content::names}, {"Outputs", Content::names}}};
  for (const Pairing pairing : view.pairings) {
    for (const char* const heading :
         {"GL ms", "CUDA ms", "Simulator ms", "Speed-up", "With transfers", "Model"})
      table.columns.push_back({heading, Content::numbers, group_of(pairing)});
  }
  table.columns.insert(table.columns.end(), {{"Library ms"}, {"CPU ms"}});
  if (view.with_transfers) table.footnotes.emplace_back("Times include one upload and one download.");
  return table;
}

void add_duel(Table& table, const Cell& name, const Comparison& comparison, const Entry& entry) {
  const Results& results = *entry.origin.results;
  const View& view = entry.view;
  std::vector<Cell> row{name, status_cell(analyse(comparison, results).verdict)};
  for (const Pairing pairing : view.pairings) {
    for (const char* const backend : {"gl", "cuda", "cuda-sim"})
      row.push_back(member_cell(member_of(pairing, comparison, backend), pairing, view, table));
    const std::optional<PairRatios> ratios = ratios_of(pairing, comparison, results);
    if (!ratios) {
      row.resize(row.size() + 3);
    } else if (view.with_transfers) {
      row.insert(row.end(), {{}, ratio_cell<Estimate>(ratios->with_transfers, Tone::strong), {}});
    } else {
      row.insert(row.end(),
                 {ratio_cell<Estimate>(ratios->speed_up, Tone::strong),
                  ratio_cell<Estimate>(ratios->with_transfers), model_cell(*ratios, results, table)});
    }
    if (ratios && !ratios->with_transfers.has_interval)
      add_once(table.footnotes,
               "A ratio has no ± where a time in it was taken only once, or saved without its samples.");
  }
  for (const char* const backend : {"peer", "cpu"})
    row.push_back(member_cell(comparison.representative(backend), Pairing::tuned, view, table));
  table.rows.push_back(std::move(row));
}

Cell work_cell(const Entry& entry, const Comparison& comparison) {
  const std::string point =
      &comparison == entry.main || entry.axis == "size"
          ? joined({size_text(comparison.workload.size), entry.detail})
          : joined({entry.series_title, entry.axis + " " + entry.point_name(comparison)});
  return {.text = entry.algorithm(), .aside = point, .chapter = entry.algorithm()};
}

std::array<Cell, 3> estimate_cells(const PairRatios& ratios, const Results& results, Table& table) {
  if (ratios.held) add_once(table.footnotes, fmt::format("Held: {}.", held_ratio_name(results)));
  if (ratios.wide) add_once(table.footnotes, fmt::format("Wide: {}.", wide_ratio_name));
  if (ratios.bottleneck) {
    return {ratio_cell(ratios.held, Tone::faint), ratio_cell(ratios.wide),
            bottleneck_cell(*ratios.bottleneck, table)};
  }
  Cell hardware = ratio_cell(ratios.hardware);
  if (ratios.hardware) add_once(table.footnotes, std::string(hardware_ratio_sentence));
  if (const std::string why = explanation_of_hardware(ratios.hardware, results); !why.empty())
    table.mark(hardware, ratios.hardware->value < 1 ? "§" : "¶", why);
  return {ratio_cell(ratios.held), ratio_cell(ratios.wide), hardware};
}

}  // namespace

Table means_table(const Outline& outline) {
  if (outline.origins.size() != 1) return {};  // A mean over different cards would describe none.
  std::vector<const Comparison*> mains;
  mains.reserve(outline.entries.size());
  for (const Entry& entry : outline.entries) mains.push_back(entry.main);
  const std::vector<MeanRow> rows = mean_rows_of(mains);
  Table table{.columns = {{"Ratio of times", Content::prose}}, .footnotes = {sentence_on_means(rows)}};
  for (const Pairing pairing : outline.view.pairings) {
    table.columns.push_back({"Mean", Content::numbers, group_of(pairing)});
    table.columns.push_back({"Rows", Content::names, group_of(pairing)});
  }
  for (const MeanLine& line :
       mean_lines_of(outline.view.pairings, rows, *outline.origins.front().results, typeset_signs)) {
    if (outline.view.with_transfers && !line.has_transfers) continue;
    std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{{line.name}});
    for (const auto& [mean, scatter] : line.cells)
      row.insert(row.end(),
                 {{mean.value, mean.margin, Tone::strong}, {.text = scatter, .tone = Tone::faint}});
  }
  table.drop_empty_columns();
  return table;
}

Table verdict_table(const Outline& outline) {
  Table table = duel_table("Work", outline.view);
  for (const Entry& entry : outline.entries) {
    for (const Comparison* comparison : entry.series) {
      if (comparison == entry.main || has_fault(*comparison))
        add_duel(table, work_cell(entry, *comparison), *comparison, entry);
    }
  }
  table.drop_empty_columns();
  return table;
}

Table estimates_table(const Outline& outline) {
  if (outline.view.with_transfers) return {};
  Table table{.columns = {{"Work", Content::names}}};
  for (const Pairing pairing : outline.view.pairings) {
    for (const char* const heading : {"Held", "Wide", "Hardware"})
      table.columns.push_back({heading, Content::numbers, group_of(pairing)});
  }
  for (const Entry& entry : outline.entries) {
    std::vector<Cell> row{work_cell(entry, *entry.main)};
    bool has_control = false;
    for (const Pairing pairing : outline.view.pairings) {
      const std::optional<PairRatios> ratios = ratios_of(pairing, *entry.main, *entry.origin.results);
      std::array<Cell, 3> cells;
      if (ratios && (ratios->held || ratios->wide)) {
        cells = estimate_cells(*ratios, *entry.origin.results, table);
        has_control = true;
      }
      row.insert(row.end(), cells.begin(), cells.end());
    }
    if (has_control) table.rows.push_back(std::move(row));
  }
  table.drop_empty_columns();
  return table;
}

Table series_table(const Entry& entry) {
  if (entry.series.size() < 2) return {};
  Table table = duel_table(entry.axis == "size" ? "Size" : entry.axis, entry.view);
  for (const Comparison* comparison : entry.series)
    add_duel(table, {entry.point_name(*comparison)}, *comparison, entry);
  table.drop_empty_columns();
  return table;
}

}  // namespace gpuduel::app::report
