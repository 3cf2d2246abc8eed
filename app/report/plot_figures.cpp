// Figures with two logarithmic axes. Their series are named in a column at the right, not by colour alone.
#include <algorithm>
#include <tuple>

#include "report/figures.hpp"

namespace gpuduel::app::report {
namespace {

constexpr double plot_left = 50;
constexpr double plot_right = 340;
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

/// Each name as near to the height of its point as the others allow.
void draw_names(SvgDrawing& svg, std::vector<Name> names, double bottom) {
  std::ranges::sort(names, {}, [](const Name& name) { return std::tie(name.at.y, name.text); });
  std::vector<double> heights;
  heights.reserve(names.size());
  for (const Name& name : names)
    heights.push_back(heights.empty() ? name.at.y : std::max(name.at.y, heights.back() + name_pitch));
  double lowest = bottom;
  for (std::size_t index = names.size(); index-- > 0;) {
    const Name& name = names[index];
    const double y = std::min(heights[index], lowest);
    lowest = y - name_pitch;
    constexpr Font font{ink, 10.5};
    constexpr double left = plot_right + 28;
    svg.line({name.at, {plot_right + 2, name.at.y}, {left - 15, y}}, {"#b8bfc9", 0.6});
    svg.marker({left - 9, y}, name.look);
    svg.text({left, y}, shortened(name.text, font, figure_width - left), font);
  }
}

struct Sample {
  double values = 0;
  const Timing* timing = nullptr;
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

std::vector<Curve> curves_of(const SizeSeries& series) {
  std::vector<Curve> curves;
  for (const Comparison* comparison : series) {
    const double values = input_values(comparison->workload);
    for (const Result& result : comparison->results) {
      const auto add = [&](const std::string& name, const Look& look, const Timing& timing) {
        auto curve = std::ranges::find(curves, name, &Curve::name);
        if (curve == curves.end()) curve = curves.insert(curve, {name, look, pen_of(result.variant, look)});
        curve->samples.push_back({values, &timing, result.fits_in_cache || result.was_throttled});
      };
      if (!result.passed() || values == 0) continue;
      add(result.variant, look_of(result.backend()), result.compute);
      const Timing* const held = held_timing(result);
      if (held != nullptr && &result == comparison->representative("cuda")) add(held_name, held_look, *held);
    }
  }
  return curves;
}

void draw_curve(SvgDrawing& svg, const Curve& curve, const LogAxis& x, const LogAxis& y) {
  std::vector<Point> points;
  points.reserve(curve.samples.size());
  for (const Sample& sample : curve.samples) points.push_back({x(sample.values), y(sample.timing->median)});
  svg.line(points, curve.pen);
  for (const auto& [values, timing, is_marked] : curve.samples) {
    const double across = x(values);
    const double low = y(timing->low);
    const double high = y(timing->high);
    if (low - high > 4) {  // A shorter one would hide behind its marker.
      svg.line({{across - 2.5, low},
                {across + 2.5, low},
                {across, low},
                {across, high},
                {across - 2.5, high},
                {across + 2.5, high}},
               {curve.look.colour});
    }
    svg.marker({across, y(timing->median)}, {curve.look.colour, curve.look.glyph, is_marked});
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
    if (backend.name != "peer" && backend.name != "cpu" &&
        passing_representative(*entry.main, backend.name) != nullptr)
      add(backend.name, look_of(backend.name), backend.ceilings);
  }
  if (results.equal_share) add(held_name, held_look, results.equal_share->ceilings);
  return roofs;
}

void draw_roof(SvgDrawing& svg, const Roof& roof, const LogAxis& x, const LogAxis& y) {
  const double start = std::max(x.least(), y.least() / roof.bytes_per_s);
  const Point ridge{x(roof.ridge()), y(roof.operations_per_s)};
  svg.line({{x(start), y(start * roof.bytes_per_s)}, ridge, {plot_right, ridge.y}},
           {roof.series.look.colour, 1.6});
  svg.marker(ridge, {roof.series.look.colour, roof.series.look.glyph, true});
}

}  // namespace

std::optional<Figure> scaling_figure(const Entry& entry) {
  const std::vector<Curve> curves = curves_of(entry.series);
  if (std::ranges::none_of(curves, [](const Curve& curve) { return curve.samples.size() > 1; })) return {};
  std::vector<double> sizes;
  std::vector<double> times;
  std::vector<LegendItem> legend;
  for (const Curve& curve : curves) {
    for (const Sample& sample : curve.samples) {
      sizes.push_back(sample.values);
      times.insert(times.end(), {sample.timing->low, sample.timing->high});
      if (sample.is_marked)
        legend = {{"hollow: fits in the cache, or throttled", {faint_ink, Glyph::circle, true}}};
    }
  }
  SvgDrawing svg;
  const double top = svg.legend(legend) + 26;
  const double bottom = top + plot_height(curves.size());
  const LogAxis x(sizes, plot_left, plot_right, Ends::snug);
  const LogAxis y(times, bottom, top);
  svg.horizontal_axis(x, top, bottom, count_text, "Values in the input");
  svg.vertical_axis(y, plot_left, plot_right, duration_text, "Time");
  std::vector<Name> names;
  names.reserve(curves.size());
  for (const Curve& curve : curves) {
    const Sample& last = curve.samples.back();
    names.push_back({curve.name, curve.look, {x(last.values), y(last.timing->median)}});
  }
  draw_names(svg, names, bottom);
  for (const Curve& curve : curves) draw_curve(svg, curve, x, y);
  return Figure{svg.drawing(), bottom + axis_height, "Time against size",
                "Medians, with 95% intervals where wider than the mark. A flat stretch is overhead."};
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
  for (const Curve& curve : curves_of({entry.main})) {
    if (curve.name.starts_with("cpu/") || curve.name.starts_with("cuda-sim/"))
      continue;  // They have no roof.
    rates.push_back(1000 * work.operations / curve.samples.front().timing->median);
    names.push_back({curve.name, curve.look, {intensity, rates.back()}});
  }

  SvgDrawing svg;
  const double top = svg.legend(legend) + 22;
  const double bottom = top + plot_height(names.size());
  const LogAxis x(intensities, plot_left, plot_right);
  const LogAxis y(rates, bottom, top);
  svg.horizontal_axis(
      x, top, bottom, [](double tick) { return fmt::format("{:g}", tick); }, "Operations per byte");
  svg.vertical_axis(y, plot_left, plot_right, count_text, "Operations per second");
  for (Name& name : names) name.at = {x(name.at.x), y(name.at.y)};
  draw_names(svg, names, bottom);
  for (const Roof& roof : roofs) draw_roof(svg, roof, x, y);
  for (const Name& name : names) svg.marker(name.at, name.look);
  return Figure{svg.drawing(), bottom + axis_height, "Roofline",
                "Memory limits what lies under a slope, and arithmetic what lies under a flat roof. The gap "
                "up to a variant's own roof is the most that it could gain."};
}

}  // namespace gpuduel::app::report
