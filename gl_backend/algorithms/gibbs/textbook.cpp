// A sweep draws every theta, adds them up in pairs, and then updates alpha and beta from the sums.
// Several chains run side by side, each in a slot of the textures.
#include "algorithms/gibbs/job.hpp"

namespace gpuduel::gl::gibbs {
namespace {

class Textbook final : public GibbsJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : GibbsJob(gpu, shapes, Packing{}),
        theta_(gpu.program("gibbs/theta.frag")),
        sums_(gpu, plan_.slots, plan_.rows, /*fan_in=*/2) {}

 private:
  void run_sweep(int sweep) override {
    // A fragment for each theta. It leaves the draw and its log, and after the burn-in adds to its total.
    draw(theta_, sweep,
         {.into = {sums_.leaves(), totals_.back()},
          .textures = {{"totals", totals_.front()}},
          .uniforms = {{"fragments", plan_.slots * plan_.rows}, {"is_kept", sweep >= plan_.burn_in}},
          .turns = turns_per_theta});
    totals_.swap();
    sums_.add_up();
    update_chains(sweep, sums_);
  }

  Program theta_;
  SumTree sums_;
};

}  // namespace

Variant textbook() {
  return variant.job<Textbook>({"textbook", "a fragment for each theta, then a tree of sums"});
}

}  // namespace gpuduel::gl::gibbs
