#include "primitives/envelope_engine.hpp"

#include <algorithm>

namespace gpuduel::gl {
namespace {

/// Fragments are shaded in squares, so even a few of them should fill several rows.
constexpr Index across = 64;

}  // namespace

TextureSpec function_list(Family family, Index functions) {
  const int words = words_of(family);
  return {.name = "functions", .shape = {words * functions}, .packing = {.channels = words}};
}

TextureSpec place_list(Index samples) { return {.name = "places", .shape = {2 * samples}, .packing = rg}; }

TextureSpec quad_list(std::string name, Index samples) {
  return {.name = std::move(name), .shape = {4 * samples}, .packing = rgba};
}

Region start_of(const Texture& list, Index texels) {
  return {.width = static_cast<int>(std::min<Index>(texels, list.width())),
          .height = static_cast<int>(ceil_div(texels, list.width()))};
}

EnvelopeEngine::EnvelopeEngine(Workspace& gpu, const EvaluationMethod& method, Family family,
                               const std::vector<Combine>& combines, Index functions, Index capacity)
    : method_(method),
      partials_(gpu.scratch(
          {.name = "answers of slices",
           .shape = {ceil_div(method.most_threads(capacity, functions), across) * method.group_size,
                     4 * across},
           .packing = {.channels = 4, .planes = method.group_size}})),
      answers_(gpu.scratch(quad_list("answers", capacity))) {
  if (functions > max_turns * method.longest_slice)
    throw Unsupported("a fragment's loops cannot merge this many points or functions");
  for (const Combine combine : combines) {
    Defines defines{{"COMBINE", static_cast<Index>(combine)},
                    {"GROUP", method.group_size},
                    {"ACROSS", across},
                    {"FAMILY", 0}};
    Program merge = gpu.program("envelope/merge.frag", defines);  // All families share it.
    defines["FAMILY"] = family == Family::distance ? 0 : 1;
    programs_.emplace(combine, Programs{.evaluation = gpu.program("envelope/sweep.frag", defines),
                                        .merge = std::move(merge)});
  }
}

const Texture& EnvelopeEngine::run(const Evaluation& evaluation, const Texture& functions,
                                   const Texture& places, const Texture& questions) const {
  const Slicing slicing = method_.slice(evaluation.samples, evaluation.functions);
  const Programs& programs = programs_.at(evaluation.combine);
  programs.evaluation.draw(
      {.into = partials_,
       .textures = {{"functions", functions}, {"places", places}, {"questions", questions}},
       .uniforms = {{"sample_count", evaluation.samples},
                    {"groups", slicing.groups},
                    {"first_function", evaluation.first_function},
                    {"end_function", evaluation.first_function + evaluation.functions},
                    {"slice_size", slicing.slice_size},
                    {"run_size", evaluation.combine == Combine::sums ? float_run : slicing.slice_size}},
       .turns = slicing.slice_size * method_.group_size,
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
