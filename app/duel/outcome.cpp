#include "duel/outcome.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "compare/output_pictures.hpp"
#include "terminal/comparison_text.hpp"
#include "terminal/summary_text.hpp"
#include "terminal/text_table.hpp"

namespace gpuduel::app::duel {
namespace {

using Json = nlohmann::ordered_json;

std::string errors_text(const Outcome& outcome, const Duel& duel) {
  if (outcome.errors.empty()) return "";
  std::vector<Row> rows{{"field", "channel", "largest error", "allowed"}};
  for (const auto& [field, errors] : outcome.errors) {
    for (Index channel = 0; channel < std::ssize(errors.largest); ++channel) {
      const double allowed = errors.allowed[channel];
      rows.push_back({channel == 0 ? duel.fields[field].name : "", channel_name(channel),
                      fmt::format("{:.3g}", errors.largest[channel]),
                      fmt::format("{:.3g}", allowed < 1e-37 ? 0 : allowed)});
    }
  }
  const std::string heading = outcome.was_resynced
                                  ? "In any one step, with both sides started from the truth's state"
                                  : fmt::format("After {} step{}", duel.steps, duel.steps == 1 ? "" : "s");
  return fmt::format("\n{}\n{}", heading, lay_out(rows, 2));
}

std::string verdict_text(const Outcome& outcome, const Duel& duel) {
  if (!outcome.status)
    return "The shader ran alone. Name a kernel to compare it with, or write its result with -o.";
  const std::string sides =
      duel.has_saved_truth() ? "The results and the saved arrays" : "The shader and the kernel";
  if (outcome.status == Status::identical) return sides + " agree, bit for bit.";
  if (outcome.status == Status::within_bound) return sides + " agree.";
  return sides + (outcome.status == Status::differs ? " DIFFER." : " could not be compared.");
}

/// JSON has no infinity.
Json numbers_json(const std::vector<double>& numbers) {
  Json json = Json::array();
  for (const double number : numbers) json.push_back(std::isfinite(number) ? Json(number) : Json("inf"));
  return json;
}

Json difference_json(const Difference& difference) {
  const std::vector<Index>& at = difference.values.verdict().mismatch->position;
  return {{"step", difference.when.step},
          {"pass", difference.when.pass},
          {"x", at[1]},
          {"y", at[0]},
          {"channel", at[2]},
          {"repetition", difference.when.repetition},
          {"field", difference.values.field().name}};
}

void paste(const Picture& part, int left, int top, Size size, Picture& whole) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      whole.set(left + x, top + y,
                part.at(static_cast<int>(Index{x} * part.width() / size.width),
                        static_cast<int>(Index{y} * part.height() / size.height)));
    }
  }
}

}  // namespace

std::string text_of(const Outcome& outcome, const Duel& duel) {
  const Results& results = outcome.results;
  std::string text =
      backends_text(results.backends) + comparison_text(results.comparisons.front(), results, "");
  text += speed_ups_text(results) + errors_text(outcome, duel) + '\n' + verdict_text(outcome, duel) + '\n';
  if (outcome.explanation) {
    for (const std::string& line : lines_of(*outcome.explanation, duel)) text += "  " + line + '\n';
  }
  for (const std::string& warning : outcome.warnings) text += "  " + warning + '\n';
  return text;
}

std::string json_of(const Outcome& outcome, const Duel& duel) {
  std::vector<double> largest;
  Json fields = Json::object();
  for (const auto& [field, errors] : outcome.errors) {
    largest.resize(std::max(largest.size(), errors.largest.size()));
    for (std::size_t i = 0; i < errors.largest.size(); ++i)
      largest[i] = std::max(largest[i], errors.largest[i]);
    fields[duel.fields[field].name] = {{"largest_error", numbers_json(errors.largest)},
                                       {"allowed", numbers_json(errors.allowed)}};
  }
  Json json{{"status", outcome.status ? name_of(*outcome.status) : "ran"},
            {"largest_error", numbers_json(largest)},
            {"first_difference", nullptr},
            {"pattern", nullptr},
            {"explanation", Json::array()},
            {"warnings", outcome.warnings},
            {"fields", fields},
            {"variants", Json::object()}};
  if (const std::optional<Explanation>& explanation = outcome.explanation) {
    json["first_difference"] = difference_json(explanation->first);
    if (explanation->suggestion && !explanation->suggestion->pattern.empty())
      json["pattern"] = explanation->suggestion->pattern;
    json["explanation"] = lines_of(*explanation, duel);
  }
  for (const Result& result : outcome.results.comparisons.front().results) {
    json["variants"][result.variant] = {{"status", name_of(result.status)},
                                        {"reason", result.reason},
                                        {"compute_ms", result.ran() ? Json(result.compute.median) : Json()}};
  }
  return json.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::optional<Picture> picture_of(const Outcome& outcome) {
  std::vector<const FieldPair*> rows;
  if (outcome.explanation && !outcome.explanation->first.before.empty())
    rows.push_back(&outcome.explanation->first.values);
  for (const FieldPair& end : outcome.ends) rows.push_back(&end);
  if (rows.empty()) return {};

  constexpr int least_side = 256;
  constexpr int gap = 8;
  std::vector<Size> sizes;
  Size whole{0, gap};
  for (const FieldPair* row : rows) {
    const Size size = row->field().size;
    const auto zoom = static_cast<int>(ceil_div(least_side, std::max(size.width, size.height)));
    sizes.push_back({zoom * size.width, zoom * size.height});
    whole = {std::max(whole.width, 3 * sizes.back().width + 4 * gap),
             whole.height + sizes.back().height + gap};
  }
  Picture picture(whole.width, whole.height);
  int top = gap;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const PicturedPair pair = picture_pair(rows[row]->expected(), rows[row]->got(), rows[row]->bounds());
    int left = gap;
    for (const Picture* part : {&pair.first, &pair.second, &pair.difference}) {
      paste(*part, left, top, sizes[row], picture);
      left += (whole.width - gap) / 3;
    }
    top += sizes[row].height + gap;
  }
  return picture;
}

}  // namespace gpuduel::app::duel
