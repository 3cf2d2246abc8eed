#include "primitives/envelope_engine.hpp"

#include <utility>

namespace gpuduel::gl {

EnvelopeEngine::EnvelopeEngine(Workspace& gpu, Family family, const std::vector<Combine>& combines,
                               Index functions, Index capacity, int dimensions)
    : partials_(
          gpu.scratch({.name = "answers of slices",
                       .shape = {ceil_div(in_groups.most_threads(capacity, functions), fragments_across) *
                                     in_groups.group_size,
                                 4 * fragments_across},
                       .packing = {.channels = 4, .planes = in_groups.group_size}})),
      answers_(gpu.scratch(quad_list("answers", capacity))) {
  if (functions > max_turns * in_groups.longest_slice)
    throw Unsupported("a fragment's loops cannot merge this many points or functions");
  for (const Combine combine : combines) {
    Defines defines{{"COMBINE", static_cast<Index>(combine)},
                    {"GROUP", in_groups.group_size},
                    {"ACROSS", fragments_across},
                    {"FAMILY", 0}};
    Program merge = gpu.program("envelope/merge.frag", defines);  // All families share it.
    defines["FAMILY"] = family == Family::distance ? 0 : 1;
    defines["DIMENSIONS"] = dimensions;
    programs_.emplace(combine, Programs{.evaluate = gpu.program("envelope/sweep.frag", defines),
                                        .merge = std::move(merge)});
  }
}

const Texture& EnvelopeEngine::run(const Evaluation& evaluation, const Texture& functions,
                                   const Texture& places, const Texture& questions) const {
  const Slicing slicing = in_groups.slice(evaluation.samples, evaluation.functions);
  const Programs& programs = programs_.at(evaluation.combine);
  programs.evaluate.draw(
      {.into = partials_,
       .textures = {{"functions", functions}, {"places", places}, {"questions", questions}},
       .uniforms = {{"sample_count", evaluation.samples},
                    {"groups", slicing.groups},
                    {"first_function", evaluation.first_function},
                    {"end_function", evaluation.first_function + evaluation.functions},
                    {"slice_size", slicing.slice_size},
                    {"run_size", evaluation.combine == Combine::sums ? float_run : slicing.slice_size}},
       .turns = slicing.slice_size * in_groups.group_size,
       .region = start_of(partials_, slicing.threads())});
  programs.merge.draw({.into = answers_,
                       .textures = {{"partials", partials_}},
                       .uniforms = {{"sample_count", evaluation.samples},
                                    {"groups", slicing.groups},
                                    {"slices", slicing.slices},
                                    {"rank", evaluation.rank}},
                       .turns = slicing.slices,
                       .region = start_of(answers_, evaluation.samples)});
  return answers_;
}

}  // namespace gpuduel::gl
