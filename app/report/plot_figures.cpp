// Figures with two axes. Their series are named in a column at the right, not by colour alone.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "report/figures.hpp"

namespace gpuduel::app::report {
namespace {

constexpr double plot_left = 50;
constexpr double names_gap = 36;
constexpr Font series_font{ink, 10.5};
constexpr double name_pitch = 13;

struct Name {
  std::string text;
  Look look;
  /// What it names.
  Point at;
};

double plot_height(std::size_t name_count) {
  return std::max(230.0, static_cast<double>(name_count) * name_pitch);
}

/// Leaves room for the longest name.
double plot_right_for(const std::vector<Name>& names) {
  double widest = 0;
  for (const Name& name : names) widest = std::max(widest, width_of(name.text, series_font));
  return figure_width - names_gap - std::clamp(widest + 1, 90.0, 230.0);
}

/// Each name as near to the height of its point as the others allow. They keep the points' order, so the
/// lines to them do not cross.
void draw_names(SvgDrawing& svg, std::vector<Name> names, double top, double bottom) {
  const double left = plot_right_for(names) + names_gap;
  std::ranges::sort(names, {}, [](const Name& name) { return std::tie(name.at.y, name.text); });
  const auto count = std::ssize(names);
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    // Halfway between where the names above would push it down to, and those below would push it up to.
    double pushed_down = top;
    double pushed_up = bottom;
    for (std::ptrdiff_t other = 0; other < count; ++other) {
      const double y = names[other].at.y + static_cast<double>(index - other) * name_pitch;
      if (other <= index) pushed_down = std::max(pushed_down, y);
      if (other >= index) pushed_up = std::min(pushed_up, y);
    }
    const double y = std::clamp((pushed_down + pushed_up) / 2, top + static_cast<double>(index) * name_pitch,
                                bottom - static_cast<double>(count - 1 - index) * name_pitch);
    const Name& name = names[index];
    svg.line({name.at, {left - 15, y}}, {"#8a93a0", 0.6, "1.5 1.5"});
    svg.marker({left - 9, y}, name.look);
    svg.text({left, y}, shortened(name.text, series_font, figure_width - left), series_font);
  }
}

struct Sample {
  /// In its entry's series.
  std::size_t place = 0;
  Estimate time;
  /// It fitted in the cache, or the clock was throttled.
  bool is_marked = false;
};

struct Curve {
  std::string name;
  Look look;
  Pen pen;
  std::vector<Sample> samples;
};

Pen pen_of(const std::string& variant, const Look& look) {
  if (variant.ends_with("/tuned")) return {look.colour, 2};
  if (variant.ends_with("/textbook")) return {look.colour, 1.4, "5 3"};
  return {look.colour, 1};
}

std::vector<Curve> curves_of(const Series& series, const View& view) {
  std::vector<Curve> curves;
  for (std::size_t place = 0; place < series.size(); ++place) {
    const Comparison& comparison = *series[place];
    for (const Result& result : comparison.results) {
      const auto add = [&](const std::string& name, const Look& look, const Estimate& time) {
        auto curve = std::ranges::find(curves, name, &Curve::name);
        if (curve == curves.end()) curve = curves.insert(curve, {name, look, pen_of(result.variant, look)});
        curve->samples.push_back({place, time, result.fits_in_cache || result.was_throttled});
      };
      if (!result.passed() || !view.shows(result, comparison)) continue;
      add(result.variant, look_of(result.backend()), time_of(result, view.with_transfers));
      const Timing* const held = held_timing(result);
      if (held != nullptr && !view.with_transfers &&
          &result == member_of(view.pairings.back(), comparison, "cuda"))
        add(result.variant + ", held", held_look, estimate_of(*held));
    }
  }
  return curves;
}

/// Draws the horizontal axis of a series, and returns where each of its comparisons lies. Sizes and positive
/// numbers are on a logarithmic scale, and other values evenly spaced.
std::vector<double> draw_series_axis(SvgDrawing& svg, const Entry& entry, double right, double top,
                                     double bottom) {
  const bool is_by_size = entry.axis == "size";
  std::vector<double> places;
  places.reserve(entry.series.size());
  for (const Comparison* each : entry.series)
    places.push_back(is_by_size ? input_values(each->workload)
                                : number_in(entry.point_name(*each)).value_or(0));
  if (is_by_size) {
    const LogAxis axis(places, plot_left, right, Ends::snug);
    svg.horizontal_axis(axis, top, bottom, count_text, "Values in the input");
    std::ranges::transform(places, places.begin(), axis);
    return places;
  }

  const bool is_logarithmic =
      std::ranges::min(places) > 0 && std::log(places.front()) < std::log(places.back());
  for (std::size_t index = 0; index < places.size(); ++index)
    places[index] = is_logarithmic ? std::log(places[index]) : static_cast<double>(index);
  const double first = places.front();
  const double last = places.back();
  constexpr double inset = 24;
  constexpr Font font{faint_ink, small_font.size, "middle"};
  double free_from = 0;
  for (std::size_t index = 0; index < places.size(); ++index) {
    const double x = std::lerp(plot_left + inset, right - inset, (places[index] - first) / (last - first));
    places[index] = x;
    svg.line({{x, top}, {x, bottom}}, {grid_ink});
    const std::string label = shortened(entry.point_name(*entry.series[index]), font, 110);
    const double half = width_of(label, font) / 2;
    if (x - half < free_from) continue;
    svg.text({x, bottom + 10}, label, font);
    free_from = x + half + 4;
  }
  svg.text({(plot_left + right) / 2, bottom + 27}, entry.axis + (is_logarithmic ? " (logarithmic)" : ""),
           {ink, 11, "middle"});
  return places;
}

void draw_curve(SvgDrawing& svg, const Curve& curve, const std::vector<double>& x, const LogAxis& y) {
  std::vector<Point> points;
  points.reserve(curve.samples.size());
  for (const Sample& sample : curve.samples) points.push_back({x[sample.place], y(sample.time.value)});
  svg.line(points, curve.pen);
  for (const auto& [place, time, is_marked] : curve.samples) {
    const double across = x[place];
    const double low = y(time.low);
    const double high = y(time.high);
    if (low - high > 4) {  // A shorter one would hide behind its marker.
      svg.line({{across - 2.5, low},
                {across + 2.5, low},
                {across, low},
                {across, high},
                {across - 2.5, high},
                {across + 2.5, high}},
               {curve.look.colour});
    }
    svg.marker({across, y(time.value)}, {curve.look.colour, curve.look.glyph, is_marked});
  }
}

struct Roof {
  LegendItem series;
  double bytes_per_s = 0;
  double operations_per_s = 0;

  double ridge() const { return operations_per_s / bytes_per_s; }
};

/// The slopes are for this work's own mix of reads and writes, as the shares of a ceiling are.
std::vector<Roof> roofs_of(const Entry& entry) {
  const Results& results = *entry.origin.results;
  const Work& work = entry.main->workload.work;
  std::vector<Roof> roofs;
  const auto add = [&](const std::string& name, const Look& look, const std::optional<Ceilings>& ceilings) {
    if (!ceilings || ceilings->arithmetic == 0 || ceilings->read == 0 || ceilings->copy == 0) return;
    const double moving_ms =
        floor_ms({.bytes_read = work.bytes_read, .bytes_written = work.bytes_written}, *ceilings);
    const double bytes_per_s = 1000 * (work.bytes_read + work.bytes_written) / moving_ms;
    roofs.push_back(
        {{fmt::format("{}: {}B/s, {}FLOP/s", name, prefixed(bytes_per_s), prefixed(ceilings->arithmetic)),
          look},
         bytes_per_s,
         ceilings->arithmetic});
  };
  for (const BackendRecord& backend : results.backends) {
    // Libraries stand under CUDA's roof, and the CPU's lies so low that it would squash the rest.
    const Result* const best = entry.main->representative(backend.name);
    if (backend.name != "peer" && backend.name != "cpu" && best != nullptr && best->passed())
      add(backend.name, look_of(backend.name), backend.ceilings);
  }
  if (results.equal_share) add(held_name, held_look, results.equal_share->ceilings);
  return roofs;
}

void draw_roof(SvgDrawing& svg, const Roof& roof, const LogAxis& x, const LogAxis& y) {
  const double start = std::max(x.least(), y.least() / roof.bytes_per_s);
  const Point ridge{x(roof.ridge()), y(roof.operations_per_s)};
  svg.line({{x(start), y(start * roof.bytes_per_s)}, ridge, {x(x.greatest()), ridge.y}},
           {roof.series.look.colour, 1.6});
  svg.marker(ridge, {roof.series.look.colour, roof.series.look.glyph, true});
}

}  // namespace

std::optional<Figure> scaling_figure(const Entry& entry) {
  const std::vector<Curve> curves = curves_of(entry.series, entry.view);
  if (std::ranges::none_of(curves, [](const Curve& curve) { return curve.samples.size() > 1; })) return {};
  std::vector<double> times;
  std::vector<LegendItem> legend;
  std::vector<Name> names;
  for (const Curve& curve : curves) {
    names.push_back({curve.name, curve.look});
    for (const Sample& sample : curve.samples) {
      times.insert(times.end(), {sample.time.low, sample.time.high});
      if (sample.is_marked)
        legend = {{"hollow: fits in the cache, or throttled", {faint_ink, Glyph::circle, true}}};
    }
  }
  SvgDrawing svg;
  const double top = svg.legend(legend) + 26;
  const double bottom = top + plot_height(curves.size());
  const double right = plot_right_for(names);
  const std::vector<double> x = draw_series_axis(svg, entry, right, top, bottom);
  const LogAxis y(times, bottom, top);
  const std::string quantity = entry.view.with_transfers ? "Time with transfers" : "Time";
  svg.vertical_axis(y, plot_left, right, duration_text, quantity);
  for (std::size_t index = 0; index < curves.size(); ++index) {
    const Sample& last = curves[index].samples.back();
    names[index].at = {x[last.place], y(last.time.value)};
  }
  draw_names(svg, names, top, bottom);
  for (const Curve& curve : curves) draw_curve(svg, curve, x, y);
  return Figure{svg.drawing(), bottom + axis_height, quantity + " against " + entry.axis,
                joined({"Medians, with 95% intervals where wider than the mark.",
                        entry.axis == "size" ? "A flat stretch is overhead." : ""},
                       " ")};
}

std::optional<Figure> roofline_figure(const Entry& entry) {
  const Work& work = entry.main->workload.work;
  if (work.operations == 0 || work.bytes_read + work.bytes_written == 0) return {};
  const std::vector<Roof> roofs = roofs_of(entry);
  if (roofs.empty()) return {};

  const double intensity = work.operations / (work.bytes_read + work.bytes_written);
  std::vector<double> intensities{intensity / 1.5, intensity * 1.5};
  std::vector<double> rates;
  std::vector<LegendItem> legend;
  for (const Roof& roof : roofs) {
    intensities.insert(intensities.end(), {roof.ridge() / 2, roof.ridge() * 1.5});
    rates.insert(rates.end(), {roof.operations_per_s, roof.operations_per_s / 2});
    legend.push_back({roof.series.text, {roof.series.look.colour, roof.series.look.glyph, true}});
  }
  std::vector<Name> names;
  for (const Curve& curve : curves_of({entry.main}, {.pairings = entry.view.pairings})) {
    if (curve.name.starts_with("cpu/") || curve.name.starts_with("cuda-sim/"))
      continue;  // They have no roof.
    rates.push_back(1000 * work.operations / curve.samples.front().time.value);
    names.push_back({curve.name, curve.look, {intensity, rates.back()}});
  }

  SvgDrawing svg;
  const double top = svg.legend(legend) + 22;
  const double bottom = top + plot_height(names.size());
  const double right = plot_right_for(names);
  const LogAxis x(intensities, plot_left, right);
  const LogAxis y(rates, bottom, top);
  svg.horizontal_axis(
      x, top, bottom, [](double tick) { return fmt::format("{:g}", tick); }, "Operations per byte");
  svg.vertical_axis(y, plot_left, right, count_text, "Operations per second");
  for (Name& name : names) name.at = {x(name.at.x), y(name.at.y)};
  draw_names(svg, names, top, bottom);
  for (const Roof& roof : roofs) draw_roof(svg, roof, x, y);
  for (const Name& name : names) svg.marker(name.at, name.look);
  return Figure{svg.drawing(), bottom + axis_height, "Roofline",
                "Memory limits what lies under a slope, and arithmetic what lies under a flat roof. The gap "
                "up to a variant's own roof is the most that it could gain."};
}

}  // namespace gpuduel::app::report
