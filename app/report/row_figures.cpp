// Figures with a row for each thing that is compared, along one logarithmic axis.
#include <algorithm>
#include <cmath>

#include "core/count_and_noun.hpp"
#include "report/figures.hpp"

namespace gpuduel::app::report {
namespace {

constexpr Look range_look{"#c9d6e3", Glyph::swatch};

/// Above the rows, for the headings of columns.
constexpr double heading_height = 4;

struct RowName {
  std::string name;
  std::string size;
  /// On a second line.
  std::string detail;
};

RowName name_of(const Entry& entry) {
  return {entry.algorithm(), size_text(entry.main->workload.size), entry.detail};
}

/// The names down the left side, and the space that they leave.
class Rows {
 public:
  Rows(SvgDrawing& svg, const std::vector<RowName>& names, double top) : top_(top), count_(names.size()) {
    for (const RowName& row : names) {
      const double first_line = width_of(row.name, {}) + width_of(" " + row.size, small_font);
      names_width_ =
          std::min(std::max({names_width_, first_line + 1, width_of(row.detail, small_font)}), widest_names);
      if (!row.detail.empty()) pitch_ = 30;
    }
    for (std::size_t row = 0; row < names.size(); ++row) draw(svg, names[row], row);
  }

  double left() const { return names_width_ + 16; }
  double middle(std::size_t row) const { return top_ + (static_cast<double>(row) + 0.5) * pitch_; }
  double bottom() const { return top_ + static_cast<double>(count_) * pitch_; }

 private:
  static constexpr double widest_names = 170;

  void draw(SvgDrawing& svg, const RowName& name, std::size_t row) const {
    const double y = middle(row);
    if (row % 2 == 0) svg.box({1, y - pitch_ / 2}, {figure_width - 1, y + pitch_ / 2}, {"#f6f7f9"});
    const double first_line = name.detail.empty() ? y : y - 6;
    const std::string size = shortened(name.size, small_font, names_width_ / 2);
    svg.text({4, first_line}, shortened(name.name, {}, names_width_ - width_of(" " + size, small_font)));
    svg.text({4 + names_width_, first_line}, size, {faint_ink, small_font.size, "end"});
    svg.text({4, y + 7}, shortened(name.detail, small_font, names_width_), small_font);
  }

  double top_;
  std::size_t count_;
  double names_width_ = 80;
  double pitch_ = 21;
};

struct Dot {
  LegendItem series;
  /// A time or a ratio.
  Estimate at;
  /// How far it lies below the middle of its row.
  double drop = 0;
};

struct DotRow {
  RowName name;
  std::vector<Dot> dots;
};

void draw_dots(SvgDrawing& svg, const LogAxis& axis, const std::vector<Dot>& dots, double y) {
  for (const auto& [series, at, drop] : dots) {
    svg.line({{axis(at.low), y + drop}, {axis(at.high), y + drop}}, {series.look.colour, 3});
    svg.marker({axis(at.value), y + drop}, series.look);
  }
}

/// With `prints_time`, the time of each row's last dot stands at its right. The axis also covers
/// `times`.
Figure dot_plot(const std::vector<DotRow>& dot_rows, const std::vector<LegendItem>& legend, bool prints_time,
                std::vector<double> times = {}) {
  std::vector<RowName> names;
  for (const DotRow& row : dot_rows) {
    names.push_back(row.name);
    for (const Dot& dot : row.dots) times.insert(times.end(), {dot.at.low, dot.at.high});
  }
  SvgDrawing svg;
  const double top = svg.legend(legend) + heading_height;
  const Rows rows(svg, names, top);
  const LogAxis axis(times, rows.left(), figure_width - (prints_time ? 70 : 24), Ends::snug);
  svg.horizontal_axis(axis, top, rows.bottom(), duration_text, "Time (left is faster)");
  for (std::size_t row = 0; row < dot_rows.size(); ++row) {
    const double y = rows.middle(row);
    const std::vector<Dot>& dots = dot_rows[row].dots;
    std::vector<Point> thread;
    thread.reserve(dots.size());
    for (const Dot& dot : dots) thread.push_back({axis(dot.at.value), y});
    svg.line(thread, {"#b8bfc9"});
    draw_dots(svg, axis, dots, y);
    if (prints_time) svg.text({figure_width - 4, y}, duration_text(dots.back().at.value), {ink, 11, "end"});
  }
  return {.drawing = svg.drawing(), .height = rows.bottom() + axis_height};
}

std::vector<Dot> members_of(const Entry& entry, Pairing pairing) {
  const bool with_transfers = entry.view.with_transfers;
  std::vector<Dot> dots;
  for (const Result& result : entry.main->results) {
    if (!result.passed() || &result != member_of(pairing, *entry.main, result.backend())) continue;
    // A library often ties with CUDA, whose dot it would hide.
    const double drop = result.backend() == "peer" ? 5 : 0;
    dots.push_back({{result.backend(), look_of(result.backend())}, time_of(result, with_transfers), drop});
    const Timing* const held = held_timing(result);
    if (held != nullptr && !with_transfers) dots.push_back({{held_name, held_look}, estimate_of(*held)});
  }
  return dots;
}

/// The last is the speed-up that the view asks for.
std::vector<Dot> dots_of(const PairRatios& ratios, const Entry& entry) {
  const Dot with_transfers{{"with transfers", {ink, Glyph::circle, true}}, ratios.with_transfers};
  if (entry.view.with_transfers) return {with_transfers};
  std::vector<Dot> dots;
  if (ratios.held && !ratios.bottleneck) {
    const int multiprocessors = entry.origin.results->equal_share->held_multiprocessors;
    dots.push_back(
        {{"both on " + count_and_noun(multiprocessors, "multiprocessor"), held_look}, *ratios.held, -4});
  }
  if (ratios.wide) dots.push_back({{"shaders as compute, whole GPU", look_of("gl-wide")}, *ratios.wide, 4});
  dots.insert(dots.end(), {with_transfers, {{"computing alone", {ink}}, ratios.speed_up}});
  return dots;
}

struct SpeedUpRow {
  PairRatios ratios;
  std::vector<Dot> dots;
};

void draw_model(SvgDrawing& svg, const LogAxis& axis, const PairRatios& ratios, Point text_end) {
  if (ratios.bottleneck) svg.text(text_end, name_of(*ratios.bottleneck), {faint_ink, 9.5, "end"});
  if (!ratios.model) return;
  svg.text(text_end, text_of(*ratios.model, typeset_signs).value, {ink, 11, "end"});
  if (ratios.model->is_range()) {
    svg.box({axis(ratios.model->least.value), text_end.y - 7},
            {axis(ratios.model->most.value), text_end.y + 7}, range_look);
  }
}

std::string title_of(std::string_view subject, Pairing pairing, const View& view) {
  return fmt::format("{}: {} variants{}", subject, name_of(pairing),
                     view.with_transfers ? ", with transfers" : "");
}

}  // namespace

std::optional<Figure> speed_up_figure(Entries entries, Pairing pairing) {
  std::vector<RowName> names;
  std::vector<SpeedUpRow> speed_ups;
  std::vector<double> factors{1};
  std::vector<LegendItem> legend;
  for (const Entry& entry : entries) {
    // The figures of both pairings get one axis and one legend, as they stand side by side.
    for (const Pairing each : entry.view.pairings) {
      const std::optional<PairRatios> ratios = ratios_of(each, *entry.main, *entry.origin.results);
      if (!ratios) continue;
      const std::vector<Dot> dots = dots_of(*ratios, entry);
      for (const Dot& dot : dots) {
        factors.insert(factors.end(), {dot.at.low, dot.at.high});
        legend.push_back(dot.series);
      }
      if (each != pairing) continue;
      speed_ups.push_back({*ratios, dots});
      names.push_back(name_of(entry));
      if (pairing == Pairing::tuned)
        names.back().detail = joined({entry.detail, analyse(*entry.main, *entry.origin.results).stand_ins});
    }
  }
  if (names.empty()) return {};

  const View& view = entries.front().view;
  const bool shows_model = !view.with_transfers && std::ranges::any_of(speed_ups, [](const SpeedUpRow& row) {
    return row.ratios.model || row.ratios.bottleneck;
  });
  constexpr double model_column = figure_width - 56;
  constexpr double total_column = figure_width - 4;
  SvgDrawing svg;
  const double top = svg.legend(legend) + 2 * heading_height;
  const Rows rows(svg, names, top);
  const LogAxis axis(factors, rows.left(), model_column - (shows_model ? 78 : 10), Ends::snug);
  svg.horizontal_axis(
      axis, top, rows.bottom(), [](double tick) { return fmt::format("{:g}×", tick); },
      "GL's time over CUDA's (under 1×, GL wins)");
  svg.line({{axis(1), top}, {axis(1), rows.bottom()}}, {ink});
  svg.text({total_column, top - 8}, "speed-up", {faint_ink, small_font.size, "end"});
  if (shows_model) svg.text({model_column, top - 8}, "model", {faint_ink, small_font.size, "end"});
  for (std::size_t row = 0; row < names.size(); ++row) {
    const auto& [ratios, dots] = speed_ups[row];
    const double y = rows.middle(row);
    if (shows_model) draw_model(svg, axis, ratios, {model_column, y});
    draw_dots(svg, axis, dots, y);
    svg.text({total_column, y}, text_of(dots.back().at, typeset_signs).value, {ink, 11, "end", true});
  }
  return Figure{svg.drawing(), rows.bottom() + axis_height, title_of("Speed-ups", pairing, view),
                joined({"Intervals are drawn where wider than the mark.",
                        shows_model ? "Coloured marks estimate the programming model's factor, and a band "
                                      "joins them where they part."
                                    : ""},
                       " ")};
}

std::optional<Figure> times_figure(Entries entries, Pairing pairing) {
  std::vector<DotRow> rows;
  std::vector<LegendItem> legend;
  std::vector<double> of_both_pairings;
  for (const Entry& entry : entries) {
    for (const Pairing each : entry.view.pairings) {
      for (const Dot& dot : members_of(entry, each))
        of_both_pairings.insert(of_both_pairings.end(), {dot.at.low, dot.at.high});
    }
    const std::vector<Dot> dots = members_of(entry, pairing);
    const auto is_baseline = [](const Dot& dot) {
      return dot.series.text == "cpu" || dot.series.text == "peer";
    };
    if (dots.empty() || (pairing == Pairing::textbook && std::ranges::all_of(dots, is_baseline))) continue;
    rows.push_back({name_of(entry), dots});
    for (const Dot& dot : dots) legend.push_back(dot.series);
  }
  if (rows.empty()) return {};
  Figure figure = dot_plot(rows, legend, false, of_both_pairings);
  figure.title = title_of("Time on each backend", pairing, entries.front().view);
  figure.caption = "Medians, with 95% intervals where wider than the mark.";
  return figure;
}

std::vector<std::optional<Figure>> for_each_pairing(std::optional<Figure> (*figure_of)(Entries, Pairing),
                                                    Entries entries) {
  if (entries.empty()) return {};
  std::vector<std::optional<Figure>> figures;
  for (const Pairing pairing : entries.front().view.pairings) figures.push_back(figure_of(entries, pairing));
  return figures;
}

std::optional<Figure> variants_figure(const Entry& entry) {
  std::vector<DotRow> rows;
  for (const Result& result : entry.main->results) {
    if (!result.passed() || !entry.view.shows(result, *entry.main)) continue;
    const Look look = look_of(result.backend());
    DotRow row{.name = {result.variant}};
    if (result.backend() != "cpu")
      row.dots.push_back({{"", {look.colour, look.glyph, true}}, time_of(result, true)});
    row.dots.push_back({{"", look}, time_of(result, false)});
    rows.push_back(std::move(row));
    if (const Timing* const held = held_timing(result))
      rows.push_back({{"\u2003on an equal share"}, {{{"", held_look}, estimate_of(*held)}}});
  }
  if (rows.empty()) return {};
  Figure figure = dot_plot(
      rows,
      {{"computing alone", {faint_ink}}, {"with upload and download", {faint_ink, Glyph::circle, true}}},
      true);
  figure.title = "Every variant";
  figure.caption = "Medians, with 95% intervals where wider than the mark.";
  return figure;
}

}  // namespace gpuduel::app::report
