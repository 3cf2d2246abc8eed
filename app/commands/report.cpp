// `report`: result files as a page, tables, a figure, or one file made of shards.
#include <algorithm>
#include <filesystem>

#include "commands/invocation.hpp"
#include "core/words.hpp"
#include "formats/output_file.hpp"
#include "formats/text/ascii.hpp"
#include "report/exports.hpp"
#include "report/html_report.hpp"
#include "results/shards.hpp"

namespace gpuduel::app {
namespace {

enum class Format { html, markdown, csv, svg, latex, json };

struct ReportRequest {
  std::vector<std::string> files;
  std::vector<std::string> outputs;
  /// With none, all of them.
  std::vector<std::string> algorithms;
  std::optional<report::FigureKind> figure;
  report::View view;
};

Format format_of(const std::string& path) {
  const std::string_view ending = std::string_view(path).substr(std::min(path.rfind('.'), path.size()));
  int format = 0;
  for (const char* const known : {".html", ".md", ".csv", ".svg", ".tex", ".json"}) {
    if (formats::equal_in_any_case(ending, known)) return static_cast<Format>(format);
    ++format;
  }
  throw InputError(path + ": a report's name must end in .html, .md, .csv, .svg, .tex or .json");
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

std::string text_of(Format format, const std::vector<Results>& all, const std::vector<std::string>& names,
                    const ReportRequest& request) {
  if (format == Format::html) return html_report(all, names, request.view);
  if (format == Format::json) {
    if (all.size() == 1) return to_json(all.front());
    throw InputError("a result file holds one run on one model of device, and these are apart: " +
                     joined(names, "; "));
  }
  const report::Outline outline = report::outline_of(all, names, request.view);
  if (format == Format::svg) {
    const bool is_along_option = !request.figure && request.view.axis != "size";
    return report::svg_report(outline, is_along_option ? report::FigureKind::scaling : request.figure);
  }
  if (format == Format::latex) return report::latex_report(outline);
  return format == Format::csv ? report::csv_report(outline) : report::markdown_report(outline);
}

void require_outputs(const ReportRequest& request) {
  bool has_figure = false;
  for (const std::string& path : request.outputs) {
    has_figure = format_of(path) == Format::svg || has_figure;
    require_writable(path);
    for (const std::string& input : request.files) {
      std::error_code absent;
      if (std::filesystem::equivalent(path, input, absent))
        throw InputError("-o " + path + " is also an input");
    }
  }
  if (request.figure && !has_figure) throw InputError("--figure needs an output that ends in .svg");
  if (request.figure == report::FigureKind::roofline && request.view.with_transfers)
    throw InputError("a roofline shows computing alone, so it does not go with --with-transfers");
}

std::vector<NamedResults> read_all(const std::vector<std::string>& paths) {
  const std::vector<std::string> names = names_of(paths);
  std::vector<NamedResults> files;
  for (const std::string& path : paths) {
    if (std::ranges::count(paths, path) > 1) throw InputError(path + " is named twice");
    files.push_back({names[files.size()], read_results(path)});
  }
  return files;
}

int report_command(const ReportRequest& request, Console& console) {
  require_outputs(request);
  std::vector<Results> all;
  std::vector<std::string> names;
  for (NamedResults& run : merge_shards(read_all(request.files))) {
    if (!run.results.is_complete) console.note(run.name + ": " + sentences_on_what_is_lacking(run.results));
    names.push_back(std::move(run.name));
    all.push_back(std::move(run.results));
  }
  if (!request.algorithms.empty()) keep_only(request.algorithms, all);

  // All are made before any is written, so that a refusal leaves no file changed.
  std::map<std::string, std::string> texts;
  for (const std::string& path : request.outputs) texts[path] = text_of(format_of(path), all, names, request);
  for (const auto& [path, text] : texts) write_file(path, text);
  return fine;
}

}  // namespace

void declare_report(const Syntax& program) {
  const auto request = std::make_shared<ReportRequest>();
  const Syntax command =
      program.command("report", "Turn result files into a page, tables or a figure",
                      [request](Console& console) { return report_command(*request, console); });
  command.words("RESULTS.json",
                "Files from compare --save; several compare their cards, and shards are merged",
                request->files, Need::required);
  command.list({"-o,--output", "FILE", "Ends in .html, .md, .csv, .svg, .tex or .json; may be repeated",
                Need::required},
               request->outputs);
  command.list({"--algorithm", "A,B", "Only these algorithms (default: all)"}, request->algorithms, ',');
  const std::vector<std::string> figures(report::figure_names.begin(), report::figure_names.end());
  command.text({"--figure", joined(figures, "|"), "What an .svg shows (default speed-up, or else times)"},
               [request, figures](const std::string& text) {
                 request->figure = static_cast<report::FigureKind>(position_of(text, figures));
               });
  command.text({"--x", "OPTION", "Plot along this swept option, or the pattern (default size)"},
               request->view.axis);
  command.text({"--pair", "textbook|tuned", "Only these variants (default: both, side by side)"},
               [request](const std::string& text) {
                 request->view.pairings = {pairings.at(position_of(text, {"textbook", "tuned"}))};
               });
  command.flag("--with-transfers", "Times include the upload and the download", request->view.with_transfers);
}

}  // namespace gpuduel::app
