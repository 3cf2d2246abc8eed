#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "report/picture_figure.hpp"

namespace gpuduel::app::report {

Picture plot_of_list(const AnyArray& list) {
  constexpr Colour blue{.red = 0, .green = 114, .blue = 178};
  struct Span {
    double least = std::numeric_limits<double>::infinity();
    double greatest = -std::numeric_limits<double>::infinity();

    void take(double value) {
      if (std::isfinite(value)) *this = {std::min(least, value), std::max(greatest, value)};
    }
  };

  Picture plot(800, 480);
  const Index count = list.size();
  std::vector<Span> columns(std::min<Index>(count, plot.width()));
  Span all;
  for (Index i = 0; i < count; ++i) {
    const double value = to_double(list.at(i));
    columns[i * std::ssize(columns) / count].take(value);
    all.take(value);
  }
  if (all.least > all.greatest) all = {0, 0};
  const double margin =
      (all.greatest > all.least ? all.greatest - all.least : std::max(1.0, std::abs(all.least))) / 20;
  const Annotations::Axis up{"value", all.least - margin, all.greatest + margin};

  const double column_width = static_cast<double>(plot.width()) / std::ssize(columns);
  const double dot_radius = count > plot.width() ? 1.5 : std::clamp(column_width / 2, 3.0, 5.0);
  for (Index column = 0; column < std::ssize(columns); ++column) {
    const auto [least, greatest] = columns[column];
    if (least > greatest) continue;
    const auto at = [&](double value) {
      return Pixel{(column + 0.5) * column_width, plot.height() * (up.to - value) / (up.to - up.from)};
    };
    plot.draw_line(at(least), at(greatest), blue);
    for (const double end : {least, greatest}) plot.draw_dot(at(end), dot_radius, blue);
  }
  plot.annotations.panels = {{{"index", -0.5, count - 0.5, Annotations::Axis::Scale::whole_numbers}, up}};
  return plot;
}

}  // namespace gpuduel::app::report
