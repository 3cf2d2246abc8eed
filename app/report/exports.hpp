// The formats of a report other than the page.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "report/outline.hpp"

namespace gpuduel::app::report {

/// The page's tables and sentences.
std::string markdown_report(const Outline& outline);

/// A line for each result.
std::string csv_report(const Outline& outline);

/// The summary's tables, and with one algorithm also those of its variants and series.
std::string latex_report(const Outline& outline);

enum class FigureKind { speed_up, times, variants, scaling, roofline };
inline constexpr std::array figure_names{"speed-up", "times", "variants", "scaling", "roofline"};

/// With no `kind`, the speed-ups or else the times. Throws InputError if there is nothing to draw.
std::string svg_report(const Outline& outline, std::optional<FigureKind> kind);

}  // namespace gpuduel::app::report
