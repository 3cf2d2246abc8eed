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
};

enum class Content { names, numbers, prose };

struct Column {
  std::string heading;
  Content content = Content::numbers;
};

/// With no rows, it is left out of the report.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
  std::vector<std::string> footnotes;

  /// Also fills up the rows that end early.
  void drop_empty_columns();
};

// tables.cpp: the measurements.

Table verdict_table(Entries entries);
Table variants_table(const Entry& entry);
/// Why variants were skipped or are wrong, at any of the sizes, and what else to know.
Table remarks_table(const Entry& entry);
Table sizes_table(const Entry& entry);
Table crossover_table(const Entry& entry);

// prose.cpp: what they mean, and where they come from.

inline constexpr std::string_view report_title = "Fragment shaders against CUDA";

/// The cards and the days.
std::string subtitle_of(const Outline& outline);
/// A few numbers, each with its meaning as the aside.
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
