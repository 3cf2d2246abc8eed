// A report's tables as LaTeX, for a paper to \input.
#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/printable.hpp"
#include "report/exports.hpp"
#include "report/tables.hpp"

namespace gpuduel::app::report {
namespace {

/// A float cannot break across pages.
constexpr std::size_t rows_per_float = 40;

/// Brackets and stars would belong to the line break before them, and hyphens and quotes form ligatures.
constexpr auto spellings =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"\\", R"(\textbackslash{})"},
                                                                  {"{", R"(\{)"},
                                                                  {"}", R"(\})"},
                                                                  {"$", R"(\$)"},
                                                                  {"&", R"(\&)"},
                                                                  {"#", R"(\#)"},
                                                                  {"%", R"(\%)"},
                                                                  {"_", R"(\_)"},
                                                                  {"^", R"(\textasciicircum{})"},
                                                                  {"~", R"(\textasciitilde{})"},
                                                                  {"<", R"(\textless{})"},
                                                                  {">", R"(\textgreater{})"},
                                                                  {"|", R"(\textbar{})"},
                                                                  {"\"", R"(\texttt{"})"},
                                                                  {"`", R"(\textasciigrave{})"},
                                                                  {"[", "{[}"},
                                                                  {"]", "{]}"},
                                                                  {"*", "{*}"},
                                                                  {"--", "-{}-{}"},
                                                                  {"\u00A0", "~"},
                                                                  {"–", "--"},
                                                                  {"×", R"($\times$)"},
                                                                  {"±", R"($\pm$)"},
                                                                  {"µ", R"($\mu$)"},
                                                                  {"·", R"($\cdot$)"},
                                                                  {"†", R"(\dag{})"},
                                                                  {"‡", R"(\ddag{})"},
                                                                  {"§", R"(\S{})"},
                                                                  {"¶", R"(\P{})"},
                                                                  {"⁰", "$^0$"},
                                                                  {"¹", "$^1$"},
                                                                  {"²", "$^2$"},
                                                                  {"³", "$^3$"},
                                                                  {"⁴", "$^4$"},
                                                                  {"⁵", "$^5$"},
                                                                  {"⁶", "$^6$"},
                                                                  {"⁷", "$^7$"},
                                                                  {"⁸", "$^8$"},
                                                                  {"⁹", "$^9$"}});

/// Removes the first character of valid UTF-8. pdfLaTeX stops at any that its fonts lack, so all but the
/// usual accented letters are given by number.
std::string take_character(std::string_view& text) {
  const auto first = static_cast<unsigned char>(text.front());
  const int length = std::max(1, std::countl_one(first));
  unsigned code = length == 1 ? first : first & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) code = code << 6 | (byte & 0x3F);
  const std::string character(text.substr(0, length));
  text.remove_prefix(length);
  const bool is_accented = code >= 0xC0 && code <= 0xFF && (code | 0x20) != 0xF0 && (code | 0x20) != 0xFE;
  return length == 1 || is_accented ? character : fmt::format("{{[}}U+{:04X}{{]}}", code);
}

std::string latex_text(std::string_view text) {
  const std::string plain = printable(text);
  std::string latex;
  for (std::string_view rest = plain; !rest.empty();) {
    const auto* const spelling =
        std::ranges::find_if(spellings, [&](const auto& each) { return rest.starts_with(each.first); });
    if (spelling == spellings.end()) {
      latex += take_character(rest);
    } else {
      latex += spelling->second;
      rest.remove_prefix(spelling->first.size());
    }
  }
  return latex;
}

std::string latex_of(const Cell& cell) {
  const std::string text = latex_text(cell.text);
  return joined({cell.is_bold() ? R"(\textbf{)" + text + "}" : text,
                 cell.aside.empty() ? "" : R"({\scriptsize )" + latex_text(cell.aside) + "}"},
                " ");
}

std::string latex_line(const std::vector<std::string>& cells) {
  return fmt::format("{} \\\\\n", fmt::join(cells, " & "));
}

std::string latex_head(const Table& table) {
  std::string alignments;
  std::vector<std::string> headings;
  for (const Column& column : table.columns) {
    alignments += column.content == Content::numbers ? 'r' : 'l';
    headings.push_back(latex_text(column.heading));
  }
  std::vector<std::string> groups;
  std::string rules;
  int first = 1;
  for (const auto& [name, width] : table.groups()) {
    groups.push_back(fmt::format(R"(\multicolumn{{{}}}{{c}}{{{}}})", width, latex_text(name)));
    if (!name.empty()) rules += fmt::format(R"(\cmidrule(lr){{{}-{}}})", first, first + width - 1);
    first += width;
  }
  return fmt::format("\\begin{{tabular}}{{{}}}\n\\toprule\n{}{}\\midrule\n", alignments,
                     groups.empty() ? "" : latex_line(groups) + rules + '\n', latex_line(headings));
}

class Floats {
 public:
  void add(const Table& table, const std::string& caption) {
    for (std::size_t first = 0; first < table.rows.size(); first += rows_per_float) {
      std::string body;
      for (std::size_t row = first; row < std::min(first + rows_per_float, table.rows.size()); ++row) {
        std::vector<std::string> cells;
        for (const Cell& cell : table.rows[row]) cells.push_back(latex_of(cell));
        body += latex_line(cells);
      }
      std::string notes;
      for (const std::string& footnote : table.footnotes) notes += latex_text(footnote) + "\\par\n";
      text_ += fmt::format(R"(
\begin{{table*}}[tp]
\centering\small
\caption{{{}}}
\smallskip
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
{}{}\bottomrule
\end{{tabular}}}}
\par\smallskip\raggedright\footnotesize
{}\end{{table*}}
)",
                           latex_text(first == 0 ? caption : "Continued."), latex_head(table), body, notes);
      // LaTeX can hold back only so many floats.
      if (++count_ % 16 == 0) text_ += "\\clearpage\n";
    }
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  int count_ = 0;
};

}  // namespace

std::string latex_report(const Outline& outline) {
  const std::string measured = fmt::format("Measured on {}.", subtitle_of(outline));
  Floats floats;
  floats.add(means_table(outline), fmt::format("{}, over all algorithms. {}", report_title, measured));
  // Both pairs in one table would be too wide to read on paper.
  for (const Pairing pairing : outline.view.pairings) {
    Outline of_one = outline;
    of_one.view.pairings = {pairing};
    for (Entry& entry : of_one.entries) entry.view = of_one.view;
    Table verdicts = verdict_table(of_one);
    if (verdicts.groups().empty() && pairing != outline.view.pairings.back()) continue;
    for (const std::string& caveat : caveats_of(outline)) verdicts.footnotes.push_back(caveat);
    floats.add(verdicts, fmt::format("{}: {} variants. {}", report_title, name_of(pairing), measured));
  }
  floats.add(estimates_table(outline), fmt::format("{}. {}", estimates_title, measured));
  if (outline.chapters().size() == 1) {
    for (const Entry& entry : outline.entries) {
      Table variants = variants_table(entry);
      for (std::vector<Cell>& row : variants.rows) row.front().aside.clear();  // Too wide for paper.
      floats.add(variants, fmt::format("The variants of {}. {}", entry.title(), measured));
      floats.add(series_table(entry), fmt::format("{}, at each {}.", entry.series_title, entry.axis));
    }
  }
  return "% Tables from gpuduel report. Put \\usepackage{booktabs,graphicx} in the preamble, and \\input "
         "this file.\n" +
         floats.text();
}

}  // namespace gpuduel::app::report
