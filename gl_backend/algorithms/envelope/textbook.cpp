// One fragment for each cell, which tries every function: once for the extremes, and once for each step of
// QuickSelect for a level.
#include <algorithm>

#include "algorithms/envelope/job.hpp"

namespace gpuduel::gl::envelope {
namespace {

class Textbook final : public EnvelopeJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : EnvelopeJob(gpu, shapes),
        batch_(std::min(count_, max_turns)),
        found_(gpu.ping_pong({.name = is_level() ? "tallies" : "extremes",
                              .shape = {4 * band_size_},
                              .packing = rgba,
                              .as_bits = is_level()})),
        program_(gpu.program(
            side_ != Envelope::Side::level ? "envelope/extremes.frag" : "envelope/quickselect.frag",
            {family_})) {}

 private:
  Found find_extremes() override {
    for (Index first = 0; first < count_; first += batch_) {
      try_functions(first, {.into = found_.back()});
      found_.swap();
    }
    return {.values = found_.front()};
  }

  Index find_level() override {
    Index passes = 0;
    do {
      for (Index first = 0; first < count_; first += batch_) {
        try_functions(first, {.into = {brackets_.back(), found_.back()},
                              .textures = {{"brackets", brackets_.front()}},
                              .uniforms = {{"is_first", passes == 0},
                                           {"is_last_batch", first + batch_ >= count_},
                                           {"rank", rank_}}});
        brackets_.swap();
        found_.swap();
      }
      ++passes;
    } while (any_unsettled());
    return passes;
  }

  /// A shader's loops are limited, so a draw takes one batch of functions and goes on from the draw before.
  void try_functions(Index first, Pass pass) {
    pass.textures.insert(pass.textures.end(),
                         {{"functions", functions_}, {"places", places_}, {"so_far", found_.front()}});
    pass.uniforms.insert(pass.uniforms.end(),
                         {{"first_function", first}, {"end_function", std::min(first + batch_, count_)}});
    pass.turns = batch_;
    program_.draw(on_band(pass));
  }

  Index batch_;
  PingPong found_;
  Program program_;
};

}  // namespace

Variant textbook() {
  return variant.job<Textbook>({.name = "textbook", .idea = "a fragment for each cell tries every function"});
}

}  // namespace gpuduel::gl::envelope
