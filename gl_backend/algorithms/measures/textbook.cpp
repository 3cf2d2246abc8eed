// A fragment takes one sample, which is a cell of the search, through one slice of the points. A second pass
// merges the slices. common/geometry/evaluation.hpp says what each Combine asks and answers.
#include <algorithm>
#include <map>

#include "algorithms/measures/uploads.hpp"

namespace gpuduel::gl::measures {
namespace {

const char* shader_for(Combine combine) {
  if (combine == Combine::extremes) return "measures/extremes.frag";
  return combine == Combine::counts ? "measures/counts.frag" : "measures/sums.frag";
}

Index slices_of(Index points) { return ceil_div(points, measure::textbook_slice); }

class Textbook final : public MeasureJob {
 public:
  Textbook(Workspace& gpu, const measure::Description& measure, const Input& shapes)
      : MeasureJob(gpu, measure, shapes, measure::textbook_slice),
        partials_(gpu.scratch(
            {.name = "answers of slices",
             .shape = {ceil_div(capacity() * slices_of(measure.point_count(shapes)), fragments_across),
                       4 * fragments_across},
             .packing = rgba})),
        answers_(gpu.scratch(quad_list("answers", capacity()))),
        merge_(gpu.program("measures/merge.frag", {{"ACROSS", fragments_across}})) {
    if (slices_of(measure.point_count(shapes)) > max_turns)
      throw Unsupported("a fragment's loops cannot merge this many points");
    const Defines defines{{"ACROSS", fragments_across},
                          {"DIMENSIONS", dimensions()},
                          {"SLICE", measure::textbook_slice},
                          {"IS_DISTANCE", measure.family() == Family::distance ? 1 : 0}};
    for (const Combine combine : measure.combines)
      programs_.emplace(combine, gpu.program(shader_for(combine), defines));
  }

 private:
  const Texture& answer(const Evaluation& evaluation) override {
    const Index slices = slices_of(evaluation.functions);
    programs_.at(evaluation.combine)
        .draw({.into = partials_,
               .textures = {{"points", points_}, {"places", places_}, {"questions", questions_}},
               .uniforms = {{"sample_count", evaluation.samples},
                            {"first_point", evaluation.first_function},
                            {"end_point", evaluation.first_function + evaluation.functions}},
               .turns = std::min(evaluation.functions, measure::textbook_slice),
               .region = start_of(partials_, slices * evaluation.samples)});
    merge_.draw({.into = answers_,
                 .textures = {{"partials", partials_}},
                 .uniforms = {{"sample_count", evaluation.samples},
                              {"slices", slices},
                              {"keeps_extremes", evaluation.combine == Combine::extremes},
                              {"rank", evaluation.rank}},
                 .turns = slices,
                 .region = start_of(answers_, evaluation.samples)});
    return answers_;
  }

  Texture partials_;
  Texture answers_;
  std::map<Combine, Program> programs_;
  Program merge_;
};

}  // namespace

std::vector<Variant> textbook() {
  return measure::variants_of<Textbook>(
      variant, {.name = "textbook", .idea = "a fragment for each cell tries every point"});
}

}  // namespace gpuduel::gl::measures
