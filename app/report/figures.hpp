// A report's figures. Each function returns nothing where there is nothing to draw.
#pragma once

#include <optional>
#include <string>
#include <vector>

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

std::optional<Figure> speed_up_figure(Entries entries, Pairing pairing);
std::optional<Figure> times_figure(Entries entries, Pairing pairing);
/// One of those two for each pairing of the entries' view.
std::vector<std::optional<Figure>> for_each_pairing(std::optional<Figure> (*figure_of)(Entries, Pairing),
                                                    Entries entries);
std::optional<Figure> variants_figure(const Entry& entry);

// plot_figures.cpp: two axes.

std::optional<Figure> scaling_figure(const Entry& entry);
std::optional<Figure> roofline_figure(const Entry& entry);

}  // namespace gpuduel::app::report
