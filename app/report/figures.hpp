// A report's figures. Each function returns nothing where there is nothing to draw.
#pragma once

#include <optional>
#include <string>

#include "report/outline.hpp"
#include "report/svg_drawing.hpp"

namespace gpuduel::app::report {

/// It is `figure_width` wide.
struct Figure {
  Markup drawing;
  double height = 0;
  std::string title;
  /// How to read it.
  std::string caption;
};

// row_figures.cpp: a row for each thing that is compared.

std::optional<Figure> speed_up_figure(Entries entries);
std::optional<Figure> times_figure(Entries entries);
std::optional<Figure> variants_figure(const Entry& entry);

// plot_figures.cpp: two logarithmic axes.

std::optional<Figure> scaling_figure(const Entry& entry);
std::optional<Figure> roofline_figure(const Entry& entry);

}  // namespace gpuduel::app::report
