// How the terminal and the reports put ratios, and what they say about them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/means.hpp"

namespace gpuduel {

struct Signs {
  std::string_view times;
  std::string_view plus_minus;
  std::string_view to;
};

inline constexpr Signs typeset_signs{"×", "±", "–"};
inline constexpr Signs ascii_signs{"x", "+-", " to "};

/// Such as "49.0×" and "±0.3%".
struct RatioText {
  std::string value;
  /// To the further end of the interval. Empty if there is none.
  std::string margin;
};

RatioText text_of(const Estimate& ratio, const Signs& signs);
/// A range, such as "1.05–2.67×", has the wider margin of its two ends.
RatioText text_of(const ModelFactor& factor, const Signs& signs);

/// What PairRatios::held and PairRatios::wide measure.
std::string held_ratio_name(const Results& results);
inline constexpr std::string_view wide_ratio_name =
    "The same shaders as compute over CUDA, both on the whole GPU";

inline constexpr std::string_view hardware_ratio_sentence =
    "Hardware: held CUDA over CUDA on the whole GPU. Held times hardware is the speed-up.";

std::string_view explanation_of(Bottleneck bottleneck);

/// Why a figure that looks impossible is not. Empty for any other.
std::string_view explanation_of_share(const std::optional<double>& share_of_ceiling);
std::string explanation_of_hardware(const std::optional<Estimate>& factor, const Results& results);

/// A line of the table of means.
struct MeanLine {
  std::string name;
  /// All is empty for a pairing without this mean.
  struct Cell {
    RatioText mean;
    /// How many rows it covers, and how they scatter.
    std::string rows;
  };
  /// One for each pairing that was asked for.
  std::vector<Cell> cells;
  bool has_transfers = false;
};

/// Empty unless there are ratios of several rows.
std::vector<MeanLine> mean_lines_of(const std::vector<Pairing>& shown, const std::vector<MeanRow>& rows,
                                    const Results& results, const Signs& signs);

/// What the means are means of.
std::string sentence_on_means(const std::vector<MeanRow>& rows);

}  // namespace gpuduel
