// Figures with a row for each thing that is compared, along one logarithmic axis.
#include <algorithm>
#include <cmath>

#include "report/figures.hpp"

namespace gpuduel::app::report {
namespace {

constexpr Look model_look{"#0b4f7c", Glyph::swatch};
constexpr Look hardware_look{"#f2c879", Glyph::swatch};
constexpr Look unsplit_look{"#9aa3af", Glyph::swatch};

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

/// From `from` times to `to` times, with the factor between them written inside if it fits.
void draw_factor(SvgDrawing& svg, const LogAxis& axis, Point from, Point to, const Look& look) {
  const Font font{look.colour == model_look.colour ? "#fff" : ink, 10, "middle"};
  const std::string text = factor_text(to.x / from.x);
  from.x = axis(from.x);
  to.x = axis(to.x);
  svg.box(from, to, look);
  if (std::abs(to.x - from.x) > width_of(text, font) && to.y - from.y > font.size)
    svg.text({(from.x + to.x) / 2, (from.y + to.y) / 2}, text, font);
}

void draw_speed_up(SvgDrawing& svg, const LogAxis& axis, const SpeedUp& speed_up, double y) {
  constexpr double half = 6.5;
  if (!speed_up.programming_model) {
    draw_factor(svg, axis, {1, y - half}, {speed_up.total, y + half}, unsplit_look);
    return;
  }
  // Factors that pull in opposite directions would cover each other, so each gets half of the height.
  const double model = *speed_up.programming_model;
  const double overlap = (model - 1) * (*speed_up.hardware_share - 1) < 0 ? 0 : half;
  draw_factor(svg, axis, {model, y - overlap}, {speed_up.total, y + half}, hardware_look);
  draw_factor(svg, axis, {1, y - half}, {model, y + overlap}, model_look);
}

struct Dot {
  LegendItem series;
  Timing timing;
  /// How far it lies below the middle of its row.
  double drop = 0;
};

struct DotRow {
  RowName name;
  std::vector<Dot> dots;
};

/// With `prints_time`, the time of each row's last dot stands at its right.
Figure dot_plot(const std::vector<DotRow>& dot_rows, const std::vector<LegendItem>& legend,
                bool prints_time) {
  std::vector<RowName> names;
  std::vector<double> times;
  for (const DotRow& row : dot_rows) {
    names.push_back(row.name);
    for (const Dot& dot : row.dots) times.insert(times.end(), {dot.timing.low, dot.timing.high});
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
    for (const Dot& dot : dots) thread.push_back({axis(dot.timing.median), y});
    svg.line(thread, {"#b8bfc9"});
    for (const auto& [series, timing, drop] : dots) {
      svg.line({{axis(timing.low), y + drop}, {axis(timing.high), y + drop}}, {series.look.colour, 3});
      svg.marker({axis(timing.median), y + drop}, series.look);
    }
    if (prints_time)
      svg.text({figure_width - 4, y}, duration_text(dots.back().timing.median), {ink, 11, "end"});
  }
  return {.drawing = svg.drawing(), .height = rows.bottom() + axis_height};
}

std::vector<Dot> representatives_of(const Entry& entry) {
  std::vector<Dot> dots;
  for (const Result& result : entry.main->results) {
    if (&result != passing_representative(*entry.main, result.backend())) continue;
    // A library often ties with CUDA, whose dot it would hide.
    const double drop = result.backend() == "peer" ? 5 : 0;
    dots.push_back({{result.backend(), look_of(result.backend())}, result.compute, drop});
    if (const Timing* const held = held_timing(result)) dots.push_back({{held_name, held_look}, *held});
  }
  return dots;
}

}  // namespace

std::optional<Figure> speed_up_figure(Entries entries) {
  std::vector<RowName> names;
  std::vector<SpeedUp> speed_ups;
  std::vector<double> factors{1};
  std::vector<LegendItem> legend;
  for (const Entry& entry : entries) {
    const Analysis analysis = analyse(*entry.main, *entry.origin.results);
    const std::optional<SpeedUp>& tuned = analysis.speed_up;
    if (!tuned) continue;
    names.push_back(name_of(entry));
    names.back().detail = joined({entry.detail, analysis.stand_ins});
    speed_ups.push_back(*tuned);
    factors.insert(factors.end(), {tuned->total, tuned->programming_model.value_or(1)});
    if (tuned->programming_model) {
      legend.insert(legend.end(), {{"programming model", model_look}, {"hardware share", hardware_look}});
    } else {
      legend.push_back({"not split", unsplit_look});
    }
  }
  if (names.empty()) return {};

  constexpr double model_column = figure_width - 56;
  constexpr double total_column = figure_width - 4;
  SvgDrawing svg;
  const double top = svg.legend(legend) + heading_height;
  const Rows rows(svg, names, top);
  const LogAxis axis(factors, rows.left(), model_column - 52, Ends::snug);
  svg.horizontal_axis(
      axis, top, rows.bottom(), [](double tick) { return fmt::format("{:g}×", tick); },
      "GL's time over CUDA's");
  svg.text({total_column, top - 8}, "total", {faint_ink, small_font.size, "end"});
  if (std::ranges::any_of(speed_ups, [](const SpeedUp& each) { return each.programming_model.has_value(); }))
    svg.text({model_column, top - 8}, "model", {faint_ink, small_font.size, "end"});
  for (std::size_t row = 0; row < names.size(); ++row) {
    const SpeedUp& speed_up = speed_ups[row];
    const double y = rows.middle(row);
    draw_speed_up(svg, axis, speed_up, y);
    if (speed_up.programming_model)
      svg.text({model_column, y}, factor_text(*speed_up.programming_model), {model_look.colour, 11, "end"});
    svg.text({total_column, y}, factor_text(speed_up.total), {ink, 11, "end", true});
  }
  svg.line({{axis(1), top}, {axis(1), rows.bottom()}}, {ink});
  return Figure{svg.drawing(), rows.bottom() + axis_height, "Where the speed-up comes from",
                "The two factors multiply, so on this logarithmic axis they lie end to end. One that points "
                "left favours the shaders."};
}

std::optional<Figure> times_figure(Entries entries) {
  std::vector<DotRow> rows;
  std::vector<LegendItem> legend;
  for (const Entry& entry : entries) {
    const std::vector<Dot> dots = representatives_of(entry);
    if (!dots.empty()) rows.push_back({name_of(entry), dots});
    for (const Dot& dot : dots) legend.push_back(dot.series);
  }
  if (rows.empty()) return {};
  Figure figure = dot_plot(rows, legend, false);
  figure.title = "Time on each backend";
  figure.caption =
      "Each backend's tuned variant, or else its fastest. Medians, with 95% intervals where wider than the "
      "mark.";
  return figure;
}

std::optional<Figure> variants_figure(const Entry& entry) {
  std::vector<DotRow> rows;
  for (const Result& result : entry.main->results) {
    if (!result.passed()) continue;
    const Look look = look_of(result.backend());
    const double whole = result.upload_ms + result.compute.median + result.download_ms;
    DotRow row{.name = {result.variant}};
    if (result.backend() != "cpu")
      row.dots.push_back({{"", {look.colour, look.glyph, true}}, {whole, whole, whole}});
    row.dots.push_back({{"", look}, result.compute});
    rows.push_back(std::move(row));
    if (const Timing* const held = held_timing(result))
      rows.push_back({{"\u2003on an equal share"}, {{{"", held_look}, *held}}});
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
