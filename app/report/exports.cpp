#include "report/exports.hpp"

#include <algorithm>

#include <gpuduel/error.hpp>

#include "report/figures.hpp"
#include "report/tables.hpp"

namespace gpuduel::app::report {
namespace {

// Markdown

std::string markdown_of(const Cell& cell) {
  const std::string text = markdown_text(cell.text);
  const bool is_bold = !text.empty() && (cell.tone == Tone::strong || cell.tone == Tone::bad);
  return joined(
      {is_bold ? "**" + text + "**" : text, cell.aside.empty() ? "" : "(" + markdown_text(cell.aside) + ")"},
      " ");
}

std::string markdown_of(const Table& table) {
  if (table.rows.empty()) return "";
  std::string text = "\n|";
  for (const Column& column : table.columns) text += " " + column.heading + " |";
  text += "\n|";
  for (const Column& column : table.columns) text += column.content == Content::numbers ? "--:|" : "---|";
  for (const std::vector<Cell>& row : table.rows) {
    text += "\n|";
    for (const Cell& cell : row) text += " " + markdown_of(cell) + " |";
  }
  for (const std::string& footnote : table.footnotes) text += "\n\n" + markdown_text(footnote);
  return text + "\n";
}

// CSV

struct CsvField {
  const char* heading;
  std::string value;
};

/// The shortest text that reads back as the same number.
std::string csv_number(std::optional<double> number) { return number ? fmt::format("{}", *number) : ""; }

std::string csv_options(const Settings& options) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : options) settings.push_back(fmt::format("{}={}", name, value));
  return csv_text(joined(settings, " "));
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
  if (result.variant == "cuda/textbook") speed_up = analysis.textbook_speed_up;
  if (&result == comparison.representative("cuda")) speed_up = analysis.speed_up;

  return {{"file", csv_text(origin.file)},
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
          {"edges_per_s", csv_number(edges_per_second(result))}};
}

template <class Part>
std::string csv_line(const std::vector<CsvField>& fields, Part CsvField::* part) {
  std::string line;
  for (const CsvField& field : fields) line += fmt::format("{},", field.*part);
  line.back() = '\n';
  return line;
}

// SVG

/// One for each entry that has this figure, under the entry's title.
std::vector<Figure> panels_of(Entries entries, std::optional<Figure> (*figure_of)(const Entry&)) {
  constexpr Font font{ink, 12, "start", true};
  constexpr double title_height = 22;
  std::vector<Figure> panels;
  for (const Entry& entry : entries) {
    const std::optional<Figure> figure = figure_of(entry);
    if (!figure) continue;
    const bool shows_every_size = figure_of == scaling_figure;
    const std::string name = shows_every_size ? joined({entry.algorithm(), entry.detail}) : entry.title();
    SvgDrawing title;
    title.text({2, 10}, shortened(name, font, figure_width - 4), font);
    panels.push_back({markup("{}<g transform=\"translate(0 {})\">\n{}</g>\n", title.drawing(), title_height,
                             figure->drawing),
                      title_height + figure->height, figure->title});
  }
  return panels;
}

std::vector<Figure> panels_of(Entries entries, FigureKind kind) {
  if (kind == FigureKind::variants) return panels_of(entries, variants_figure);
  if (kind == FigureKind::scaling) return panels_of(entries, scaling_figure);
  if (kind == FigureKind::roofline) return panels_of(entries, roofline_figure);
  const std::optional<Figure> figure =
      kind == FigureKind::speed_up ? speed_up_figure(entries) : times_figure(entries);
  return figure ? std::vector{*figure} : std::vector<Figure>{};
}

/// Two to a row.
Markup sheet_of(const std::vector<Figure>& panels) {
  constexpr double gap = 16;
  Markup drawing;
  Point size{0, -gap};
  double top = 0;
  for (std::size_t index = 0; index < panels.size(); ++index) {
    const bool starts_row = index % 2 == 0;
    if (starts_row) top = size.y + gap;
    const double left = starts_row ? 0 : figure_width + gap;
    drawing += markup("<g transform=\"translate({} {})\">\n{}</g>\n", left, top, panels[index].drawing);
    size = {std::max(size.x, left + figure_width), std::max(size.y, top + panels[index].height)};
  }
  return svg_of(drawing, size, panels.front().title);
}

}  // namespace

std::string markdown_report(const Outline& outline) {
  std::string text =
      fmt::format("# {}\n\nMeasured on {}\n\n", report_title, markdown_text(subtitle_of(outline)));
  for (const Cell& headline : headlines_of(outline))
    text += fmt::format("- **{}** {}\n", headline.text, headline.aside);
  for (const std::string& caveat : caveats_of(outline)) text += "\n" + markdown_text(caveat) + "\n";
  text += "\n## Verdict\n" + markdown_of(verdict_table(outline.entries));
  for (const Entry& entry : outline.entries) {
    text += fmt::format("\n## {}\n", markdown_text(entry.title()));
    if (const std::string command = command_of(entry); !command.empty())
      text += fmt::format("\nFrom {}\n", markdown_text(command));
    for (const auto table_of : {variants_table, remarks_table, crossover_table, sizes_table})
      text += markdown_of(table_of(entry));
  }
  text += "\n## Method\n" + markdown_of(method_table());
  for (const Origin& origin : outline.origins) {
    text += fmt::format("\n## {}\n{}{}{}", joined({"Provenance", markdown_text(origin.label)}, " of "),
                        markdown_of(devices_table(*origin.results)),
                        markdown_of(ceilings_table(*origin.results)), markdown_of(provenance_table(origin)));
  }
  return text;
}

std::string csv_report(const Outline& outline) {
  const Results nothing;
  std::string text = csv_line(csv_fields({&nothing}, {}, {}), &CsvField::heading);
  for (const Entry& entry : outline.entries) {
    for (const Comparison* comparison : entry.series) {
      for (const Result& result : comparison->results)
        text += csv_line(csv_fields(entry.origin, *comparison, result), &CsvField::value);
    }
  }
  return text;
}

std::string svg_report(const Outline& outline, std::optional<FigureKind> kind) {
  if (!kind) kind = speed_up_figure(outline.entries) ? FigureKind::speed_up : FigureKind::times;
  const std::vector<Figure> panels = panels_of(outline.entries, *kind);
  if (!panels.empty()) return sheet_of(panels).code();
  constexpr std::array needs{"GL and CUDA results from one GPU", "a result that passed",
                             "a result that passed", "several sizes, from compare --sizes",
                             "measured ceilings, and work that does arithmetic"};
  const auto index = static_cast<std::size_t>(*kind);
  throw InputError(fmt::format("the {} figure needs {}", figure_names.at(index), needs.at(index)));
}

}  // namespace gpuduel::app::report
