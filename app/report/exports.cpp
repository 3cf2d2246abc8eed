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
  return joined({cell.is_bold() ? "**" + text + "**" : text,
                 cell.aside.empty() ? "" : "(" + markdown_text(cell.aside) + ")"},
                " ");
}

std::string markdown_of(const Table& table) {
  if (table.rows.empty()) return "";
  std::string text = "\n|";
  for (const Column& column : table.columns)
    text += " " + markdown_text(joined({column.group, column.heading}, ": ")) + " |";
  text += "\n|";
  for (const Column& column : table.columns) text += column.content == Content::numbers ? "--:|" : "---|";
  for (const std::vector<Cell>& row : table.rows) {
    text += "\n|";
    for (const Cell& cell : row) text += " " + markdown_of(cell) + " |";
  }
  for (const std::string& footnote : table.footnotes) text += "\n\n" + markdown_text(footnote);
  return text + "\n";
}

// SVG

Figure titled(const Figure& figure, const std::string& name) {
  constexpr Font font{ink, 12, "start", true};
  constexpr double title_height = 22;
  SvgDrawing title;
  title.text({2, 10}, shortened(name, font, figure_width - 4), font);
  return {
      markup("{}<g transform=\"translate(0 {})\">\n{}</g>\n", title.drawing(), title_height, figure.drawing),
      title_height + figure.height, figure.title};
}

/// One for each entry that has this figure, under the entry's title.
std::vector<Figure> panels_of(Entries entries, std::optional<Figure> (*figure_of)(const Entry&)) {
  std::vector<Figure> panels;
  for (const Entry& entry : entries) {
    if (const std::optional<Figure> figure = figure_of(entry))
      panels.push_back(titled(*figure, figure_of == scaling_figure ? entry.series_title : entry.title()));
  }
  return panels;
}

std::vector<Figure> panels_of(Entries entries, FigureKind kind) {
  if (kind == FigureKind::variants) return panels_of(entries, variants_figure);
  if (kind == FigureKind::scaling) return panels_of(entries, scaling_figure);
  if (kind == FigureKind::roofline) return panels_of(entries, roofline_figure);
  std::vector<Figure> panels;
  for (const std::optional<Figure>& figure :
       for_each_pairing(kind == FigureKind::speed_up ? speed_up_figure : times_figure, entries)) {
    if (figure) panels.push_back(titled(*figure, figure->title));
  }
  return panels;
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
  text += markdown_of(means_table(outline));
  for (const std::string& caveat : caveats_of(outline)) text += "\n" + markdown_text(caveat) + "\n";
  text += "\n## Verdict\n" + markdown_of(verdict_table(outline));
  if (const std::string estimates = markdown_of(estimates_table(outline)); !estimates.empty())
    text += fmt::format("\n## {}\n{}", estimates_title, estimates);
  for (const Entry& entry : outline.entries) {
    text += fmt::format("\n## {}\n", markdown_text(entry.title()));
    if (const std::string command = command_of(entry); !command.empty())
      text += fmt::format("\nFrom {}\n", markdown_text(command));
    for (const auto table_of : {variants_table, remarks_table, crossover_table, series_table})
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

std::string svg_report(const Outline& outline, std::optional<FigureKind> kind) {
  if (!kind)
    kind =
        panels_of(outline.entries, FigureKind::speed_up).empty() ? FigureKind::times : FigureKind::speed_up;
  const std::vector<Figure> panels = panels_of(outline.entries, *kind);
  if (!panels.empty()) return sheet_of(panels).code();
  constexpr std::array needs{"GL and CUDA results from one GPU", "a result that passed",
                             "a result that passed",
                             "several sizes, from compare --sizes, or --x and a swept option",
                             "measured ceilings, and work that does arithmetic"};
  const auto index = static_cast<std::size_t>(*kind);
  const std::vector<Pairing>& shown = outline.view.pairings;
  throw InputError(
      fmt::format("the {} figure needs {}{}", figure_names.at(index), needs.at(index),
                  shown.size() == 1 ? fmt::format(", of {} variants", name_of(shown.front())) : ""));
}

}  // namespace gpuduel::app::report
