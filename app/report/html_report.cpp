#include "report/html_report.hpp"

#include <algorithm>
#include <array>

#include "formats/text/base64.hpp"
#include "report/figures.hpp"
#include "report/listing.hpp"
#include "report/style.hpp"
#include "report/tables.hpp"

namespace gpuduel::app {
namespace report {
namespace {

/// Whatever the algorithm's name, this is a valid id and clashes with none of the page's own.
std::string anchor_of(const std::string& algorithm) {
  std::string anchor = "on-" + algorithm;
  std::ranges::replace(anchor, ' ', '-');
  return anchor;
}

const char* class_of(Tone tone) {
  return std::array{"plain", "strong", "good", "bad", "faint"}.at(static_cast<std::size_t>(tone));
}

const char* class_of(Content content) {
  return std::array{"names", "numbers", "prose"}.at(static_cast<std::size_t>(content));
}

Markup html_of(const Cell& cell) {
  Markup html(cell.text);
  if (!cell.chapter.empty()) html = markup(R"(<a href="#{}">{}</a>)", anchor_of(cell.chapter), html);
  if (cell.tone != Tone::plain) html = markup(R"(<span class="{}">{}</span>)", class_of(cell.tone), html);
  return cell.aside.empty() ? html : markup("{} <small>{}</small>", html, cell.aside);
}

Markup html_of(const Table& table, std::string_view kind = "") {
  if (table.rows.empty()) return {};
  Markup groups;
  for (const auto& [name, width] : table.groups())
    groups += markup(R"(<th colspan="{}">{}</th>)", width, name);
  if (!groups.empty()) groups = markup(R"(<tr class="groups">{}</tr>)", groups);
  Markup headings;
  for (const Column& column : table.columns)
    headings += markup(R"(<th class="{}">{}</th>)", class_of(column.content), column.heading);
  Markup rows;
  for (const std::vector<Cell>& row : table.rows) {
    Markup cells;
    for (std::size_t column = 0; column < row.size(); ++column)
      cells +=
          markup(R"(<td class="{}">{}</td>)", class_of(table.columns[column].content), html_of(row[column]));
    rows += markup("<tr>{}</tr>\n", cells);
  }
  Markup html = markup(
      "<div class=\"table {}\" "
      "tabindex=\"0\"><table>\n<thead>{}<tr>{}</tr></thead>\n<tbody>\n{}</tbody>\n</table></div>\n",
      kind, groups, headings, rows);
  Markup footnotes;
  for (const std::string& footnote : table.footnotes) footnotes += markup("<p>{}</p>\n", footnote);
  if (!footnotes.empty()) html += markup("<div class=\"footnotes\">\n{}</div>\n", footnotes);
  return html;
}

Markup html_of(const std::vector<std::optional<Figure>>& figures) {
  Markup html;
  for (const std::optional<Figure>& figure : figures) {
    if (!figure) continue;
    html += markup("<figure>\n<figcaption><b>{}</b> {}</figcaption>\n{}</figure>\n", figure->title,
                   figure->caption, svg_of(figure->drawing, {figure_width, figure->height}, figure->title));
  }
  return html.empty() ? html : markup("<div class=\"pair\">\n{}</div>\n", html);
}

Markup folded(std::string_view summary, const Markup& content, bool is_open = false) {
  if (content.empty()) return {};
  return markup("<details{}><summary>{}</summary>\n{}</details>\n", is_open ? " open" : "", summary, content);
}

Markup picture_of(const std::string& png, const std::string& name, const std::string& remark = "") {
  return markup(
      R"(<figure><img alt="{0}" src="data:image/png;base64,{1}"><figcaption><b>{0}</b> {2}</figcaption>)"
      "</figure>\n",
      name, to_base64(png), remark);
}

Markup pictures_of(const Entry& entry) {
  const Comparison* shown = nullptr;
  for (const Comparison* comparison : entry.series) {
    if (comparison->pictures) shown = comparison;
  }
  if (shown == nullptr) return {};
  const OutputPictures& pictures = *shown->pictures;
  const std::string size = "at " + size_text(shown->workload.size);
  const std::string difference =
      pictures.differing_values == 0
          ? "All black: every value is the same."
          : fmt::format("Black where equal. Values that differ: {}, by up to {:.3g}.",
                        pictures.differing_values, pictures.largest_difference);
  return markup("<div class=\"pictures\">\n{}{}{}</div>\n",
                picture_of(pictures.gl, pictures.gl_variant, size),
                picture_of(pictures.cuda, pictures.cuda_variant, size),
                picture_of(pictures.difference, "Difference", difference));
}

Markup section_of(const Entry& entry) {
  const std::optional<Figure> scaling = scaling_figure(entry);
  const std::string command = command_of(entry);
  return markup("<h3>{}</h3>\n{}{}{}{}{}{}{}",
                joined({"At " + size_text(entry.main->workload.size), entry.detail}),
                command.empty() ? Markup() : markup("<p class=\"command\"><code>{}</code></p>\n", command),
                html_of(variants_table(entry), "variants"), html_of(remarks_table(entry)),
                html_of({scaling ? scaling : variants_figure(entry), roofline_figure(entry)}),
                html_of(crossover_table(entry)),
                folded("Each " + entry.axis, html_of(series_table(entry), "verdicts")), pictures_of(entry));
}

/// Otherwise the file may hold several variants, under headings, as those in release 1.0's results do.
bool is_own_file(const std::string& path, const std::string& variant_name) {
  return path.ends_with("/" + variant_name + ".cu");
}

/// The main source file of the variant with this name, on the first of the backends that has it.
Markup pane_of(const Entry& entry, const std::string& name, const std::vector<std::string>& backends) {
  const std::map<std::string, std::string>& sources = entry.origin.results->sources;
  for (const std::string& backend : backends) {
    const std::string variant = joined({backend, name}, "/");
    const Result* const result = entry.main->find(variant);
    if (result == nullptr || result->sources.empty() || !sources.contains(result->sources.front())) continue;
    const std::string& path = result->sources.front();
    return markup(
        "<figure class=\"code {}\"><figcaption><b>{}</b> {}<code>{}</code></figcaption>{}</figure>\n",
        backend == "gl" ? "shader" : "kernel", variant, result->idea, path,
        backend == "gl" ? whole_listing(sources.at(path))
                        : kernel_listing(sources.at(path), is_own_file(path, name) ? "" : name));
  }
  return {};
}

Markup every_source_of(const Entry& entry) {
  std::vector<std::string> paths;
  for (const Result& result : entry.main->results) {
    for (const std::string& path : result.sources) add_once(paths, path);
  }
  const std::map<std::string, std::string>& sources = entry.origin.results->sources;
  Markup html;
  for (const std::string& path : paths) {
    if (sources.contains(path)) html += folded(path, whole_listing(sources.at(path)));
  }
  return html;
}

/// Only open parts are printed, and all the code of many algorithms would fill a book.
Markup code_of(const Entry& entry, bool opens_both) {
  Markup html;
  for (const std::string name : {"textbook", "tuned"}) {
    Markup panes = pane_of(entry, name, {"gl"});
    panes += pane_of(entry, name, {"cuda", "cuda-sim"});
    if (panes.empty()) continue;
    html += folded("The " + name + " shader and kernel", markup("<div class=\"pair\">\n{}</div>\n", panes),
                   opens_both || html.empty());
  }
  html += folded(joined({"Every source file", entry.origin.label}, " of "), every_source_of(entry));
  return html;
}

Markup chapter_of(Entries chapter, bool is_alone) {
  Markup html;
  if (chapter.size() > 1 && !is_alone) html += html_of(for_each_pairing(speed_up_figure, chapter));
  for (const Entry& entry : chapter) html += section_of(entry);
  for (const Entry& entry : chapter) {
    const Markup code = code_of(entry, is_alone);
    html += code;
    if (!code.empty()) break;
  }
  // A link opens what is folded only if it leads inside it.
  const std::string& algorithm = chapter.front().algorithm();
  const bool is_wrong = std::ranges::any_of(chapter, [](const Entry& entry) {
    return std::ranges::any_of(entry.series, [](const Comparison* each) { return has_fault(*each); });
  });
  return markup(
      "<details class=\"chapter\"{}><summary>{}</summary>\n<section id=\"{}\">\n{}</section></details>\n",
      is_alone || is_wrong ? " open" : "", algorithm, anchor_of(algorithm), html);
}

Markup verdict_of(const Outline& outline) {
  Markup headlines;
  for (const Cell& headline : headlines_of(outline)) headlines += markup("<li>{}</li>\n", html_of(headline));
  Markup caveats;
  for (const std::string& caveat : caveats_of(outline))
    caveats += markup("<p class=\"caveat\">{}</p>\n", caveat);
  Markup estimates = html_of(estimates_table(outline), "verdicts estimates");
  if (!estimates.empty()) estimates = markup("<h3>{}</h3>\n{}", estimates_title, estimates);
  const Markup speed_ups = html_of(for_each_pairing(speed_up_figure, outline.entries));
  return markup("<section id=\"verdict\">\n<ul class=\"headlines\">\n{}</ul>\n{}{}{}{}{}{}</section>\n",
                headlines, html_of(means_table(outline), "means"), caveats,
                html_of(verdict_table(outline), "verdicts"), speed_ups, estimates,
                folded("Time on each backend", html_of(for_each_pairing(times_figure, outline.entries)),
                       speed_ups.empty()));
}

Markup method_and_provenance_of(const Outline& outline) {
  Markup origins;
  for (const Origin& origin : outline.origins) {
    origins += markup("<h3>{}</h3>\n{}{}{}", origin.label.empty() ? origin.card : origin.label,
                      html_of(devices_table(*origin.results)), html_of(ceilings_table(*origin.results)),
                      html_of(provenance_table(origin)));
  }
  return markup(
      "<section id=\"method\">\n<h2>Method</h2>\n{}</section>\n"
      "<section id=\"provenance\">\n<h2>Provenance</h2>\n{}</section>\n",
      html_of(method_table(), "terms"), origins);
}

Markup page_of(const Outline& outline) {
  const std::vector<Entries> chapters = outline.chapters();
  Markup main = verdict_of(outline);
  main += markup("<h2 id=\"algorithms\">Algorithms</h2>\n");
  for (const Entries chapter : chapters) main += chapter_of(chapter, chapters.size() == 1);
  main += method_and_provenance_of(outline);
  return markup(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{0}: {1}</title>
<style>
{2}</style>
</head>
<body>
<header>
<nav><b>gpuduel</b> <a href="#algorithms">Algorithms</a> <a href="#method">Method</a> <a href="#provenance">Provenance</a></nav>
<h1>{0}</h1>
<p>{1}</p>
</header>
<main>
{3}</main>
</body>
</html>
)",
                report_title, subtitle_of(outline), Markup::verbatim(style_sheets().at("report.css")), main);
}

}  // namespace
}  // namespace report

std::string html_report(const std::vector<Results>& all, const std::vector<std::string>& files,
                        const report::View& view) {
  return report::page_of(report::outline_of(all, files, view)).code();
}

}  // namespace gpuduel::app
