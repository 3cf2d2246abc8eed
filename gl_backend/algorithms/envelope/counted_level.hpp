// A level of a few functions, in one pass. QuickSelect would make the host wait after each of its own.
#pragma once

#include "algorithms/envelope/job.hpp"

namespace gpuduel::gl::envelope {

class CountedLevel final : public FieldJob {
 public:
  /// The work grows with the square.
  static constexpr Index most_functions = 24;

  CountedLevel(Workspace& gpu, const Input& shapes)
      : FieldJob(gpu, shapes),
        rank_(rank_of(shapes)),
        count_values_(gpu.program("envelope/level_of_few.frag", {family_})) {}

 private:
  void fill_field() override {
    count_values_.draw({.into = field_,
                        .textures = {{"functions", functions_}, {"xs", xs_}, {"ys", ys_}},
                        .uniforms = {{"width", xs_.size()},
                                     {"sample_count", field_.size()},
                                     {"function_count", count_},
                                     {"rank", rank_},
                                     {"unscale", unscale_}},
                        .turns = count_ * (count_ + 2) + 4});
  }

  Index rank_;
  Program count_values_;
};

}  // namespace gpuduel::gl::envelope
