// `report`: result files as a page, Markdown, CSV or a figure.
#include <algorithm>

#include "commands/invocation.hpp"
#include "core/words.hpp"
#include "formats/output_file.hpp"
#include "formats/text/ascii.hpp"
#include "report/exports.hpp"
#include "report/html_report.hpp"

namespace gpuduel::app {
namespace {

enum class Format { html, markdown, csv, svg };

struct ReportRequest {
  std::vector<std::string> files;
  std::vector<std::string> outputs;
  /// With none, all of them.
  std::vector<std::string> algorithms;
  std::optional<report::FigureKind> figure;
};

Format format_of(const std::string& path) {
  const std::string_view ending = std::string_view(path).substr(std::min(path.rfind('.'), path.size()));
  int format = 0;
  for (const char* const known : {".html", ".md", ".csv", ".svg"}) {
    if (formats::equal_in_any_case(ending, known)) return static_cast<Format>(format);
    ++format;
  }
  throw InputError(path + ": a report's name must end in .html, .md, .csv or .svg");
}

/// Without their folders, since reports get published, unless only the folders tell them apart.
std::vector<std::string> names_of(const std::vector<std::string>& paths) {
  std::vector<std::string> names;
  for (const std::string& path : paths) add_once(names, path.substr(path.rfind('/') + 1));
  return names.size() == paths.size() ? names : paths;
}

void keep_only(const std::vector<std::string>& algorithms, std::vector<Results>& all) {
  std::vector<std::string> present;
  for (Results& results : all) {
    std::erase_if(results.comparisons, [&](const Comparison& comparison) {
      add_once(present, comparison.workload.algorithm);
      return std::ranges::count(algorithms, comparison.workload.algorithm) == 0;
    });
  }
  for (const std::string& name : algorithms) {
    if (std::ranges::count(present, name) == 0)
      throw InputError("--algorithm: there is no " + name + " in these results, only " + joined(present));
  }
}

std::string text_of(Format format, const std::vector<Results>& all, const ReportRequest& request) {
  const std::vector<std::string> names = names_of(request.files);
  if (format == Format::html) return html_report(all, names);
  const report::Outline outline = report::outline_of(all, names);
  if (format == Format::svg) return report::svg_report(outline, request.figure);
  return format == Format::csv ? report::csv_report(outline) : report::markdown_report(outline);
}

int report_command(const ReportRequest& request) {
  bool has_figure = false;
  for (const std::string& path : request.outputs) {
    has_figure = format_of(path) == Format::svg || has_figure;
    require_writable(path);
  }
  if (request.figure && !has_figure) throw InputError("--figure needs an output that ends in .svg");

  std::vector<Results> all;
  for (const std::string& path : request.files) {
    if (std::ranges::count(request.files, path) > 1) throw InputError(path + " is named twice");
    all.push_back(read_results(path));
  }
  if (!request.algorithms.empty()) keep_only(request.algorithms, all);

  // All are made before any is written, so that a refusal leaves no file changed.
  std::map<std::string, std::string> texts;
  for (const std::string& path : request.outputs) texts[path] = text_of(format_of(path), all, request);
  for (const auto& [path, text] : texts) write_file(path, text);
  return fine;
}

}  // namespace

void declare_report(const Syntax& program) {
  const auto request = std::make_shared<ReportRequest>();
  const Syntax command = program.command("report", "Turn result files into a page, tables or a figure",
                                         [request](Console&) { return report_command(*request); });
  command.words("RESULTS.json", "Files from compare --save; several compare their cards", request->files,
                Need::required);
  command.list({"-o,--output", "FILE", "Ends in .html, .md, .csv or .svg; may be repeated", Need::required},
               request->outputs);
  command.list({"--algorithm", "A,B", "Only these algorithms (default: all)"}, request->algorithms, ',');
  const std::vector<std::string> figures(report::figure_names.begin(), report::figure_names.end());
  command.text({"--figure", joined(figures, "|"), "What an .svg shows (default speed-up, or else times)"},
               [request, figures](const std::string& text) {
                 request->figure = static_cast<report::FigureKind>(position_of(text, figures));
               });
}

}  // namespace gpuduel::app
