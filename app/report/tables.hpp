// A report's tables and sentences, as plain text that HTML and Markdown each set in their own way.
#pragma once

#include <string>
#include <vector>

#include "report/outline.hpp"

namespace gpuduel::app::report {

enum class Tone { plain, strong, good, bad, faint };

struct Cell {
  std::string text;
  /// Set smaller, beside or under the text.
  std::string aside;
  Tone tone = Tone::plain;
  /// The algorithm whose chapter it leads to.
  std::string chapter;

  bool is_bold() const { return !text.empty() && (tone == Tone::strong || tone == Tone::bad); }
};

enum class Content { names, numbers, prose };

struct Column {
  std::string heading;
  Content content = Content::numbers;
  /// A heading above it and its neighbours of the same group.
  std::string group;
};

struct ColumnGroup {
  std::string name;
  int width = 0;
};

/// With no rows, it is left out of the report.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
  std::vector<std::string> footnotes;

  /// Also fills up the rows that end early.
  void drop_empty_columns();
  /// Puts a sign before the cell's text, and explains it in a footnote.
  void mark(Cell& cell, const std::string& sign, std::string_view meaning);
  /// They cover all columns, so some may have no name. Empty if no column is in a group.
  std::vector<ColumnGroup> groups() const;
};

Cell status_cell(std::optional<Status> status);
/// The median, with marks that it explains in the table's footnotes.
Cell time_cell(const Result& result, bool with_transfers, Table& table);

// ratio_tables.cpp: GL against CUDA.

Table means_table(const Outline& outline);
Table verdict_table(const Outline& outline);
inline constexpr std::string_view estimates_title = "The estimates of the model's factor";
Table estimates_table(const Outline& outline);
Table series_table(const Entry& entry);

// tables.cpp: the measurements of one entry.

Table variants_table(const Entry& entry);
/// Why variants were skipped or are wrong, at any of the sizes, and what else to know.
Table remarks_table(const Entry& entry);
Table crossover_table(const Entry& entry);

// prose.cpp: what they mean, and where they come from.

inline constexpr std::string_view report_title = "Fragment shaders against CUDA";

/// The cards and the days.
std::string subtitle_of(const Outline& outline);
/// How many results passed, and by which rule. Each number has its meaning as the aside.
std::vector<Cell> headlines_of(const Outline& outline);
/// What a reader must know before quoting a speed-up.
std::vector<std::string> caveats_of(const Outline& outline);
/// The command that makes the comparison again. Empty for an input that a program gave in memory.
std::string command_of(const Entry& entry);
Table method_table();
Table devices_table(const Results& results);
Table ceilings_table(const Results& results);
Table provenance_table(const Origin& origin);

}  // namespace gpuduel::app::report
