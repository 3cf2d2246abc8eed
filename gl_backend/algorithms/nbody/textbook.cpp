// All pairs: a fragment for each body adds up the pull of every other.
#include <algorithm>

#include "algorithms/nbody/job.hpp"

namespace gpuduel::gl::nbody {
namespace {

struct AllPairs final : NBodyJob {
  using NBodyJob::NBodyJob;

  PingPong totals = make_totals(count);
  Program add_batch = gpu.program("nbody/all_pairs.frag");

  void compute() override {
    // A shader's loops are limited, so a pass takes one batch of bodies.
    const Index batch = std::min(count, max_turns / 2);
    for (Index first = 0; first < count; first += batch) {
      add_batch.draw({.into = {totals.back(), field},
                      .textures = {{"bodies", bodies}, {"totals", totals.front()}},
                      .uniforms = {{"first", first}, {"end", std::min(first + batch, count)}},
                      .turns = batch});
      totals.swap();
    }
  }
};

}  // namespace

Variant textbook() {
  return variant.job<AllPairs>({"textbook", "a fragment for each body sums over all others"});
}

}  // namespace gpuduel::gl::nbody
