// What a duel found, and its forms as text, as JSON and as a picture.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gpuduel/picture.hpp>
#include <gpuduel/results.hpp>

#include "duel/explanation.hpp"

namespace gpuduel::app::duel {

struct Outcome {
  Results results;
  /// Unset if the shaders ran with nothing to be compared with.
  std::optional<Status> status;
  /// The truth's final values against those of the side that was judged, for each of Duel::results.
  std::vector<FieldPair> ends;
  /// By field: at the end, or with --resync in any one step.
  std::map<int, FieldErrors> errors;
  std::optional<Explanation> explanation;
  /// Reasons not to make much of an agreement.
  std::vector<std::string> warnings;
  bool was_resynced = false;
};

std::string text_of(const Outcome& outcome, const Duel& duel);
std::string json_of(const Outcome& outcome, const Duel& duel);

/// A row of three for the first difference and one for each result: the truth, the other side, and their
/// difference. Nothing if nothing was compared.
std::optional<Picture> picture_of(const Outcome& outcome);

}  // namespace gpuduel::app::duel
