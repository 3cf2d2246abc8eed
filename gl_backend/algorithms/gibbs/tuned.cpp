// Fewer writes and fewer passes: four thetas a fragment, running totals in floats, and a wide tree.
#include "algorithms/gibbs/job.hpp"

namespace gpuduel::gl::gibbs {
namespace {

class Tuned final : public GibbsJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : GibbsJob(gpu, shapes, rgba),
        fragments_(plan_.slots * ceil_div(plan_.rows, 4)),
        sums_(gpu, plan_.slots, ceil_div(plan_.rows, 4), /*fan_in=*/32),
        recent_(gpu.ping_pong({.name = "recent totals", .shape = {4 * fragments_}, .packing = rgba})),
        thetas_(gpu.program("gibbs/four_thetas.frag")),
        fold_totals_(gpu.program("gibbs/fold_totals.frag")) {}

 private:
  /// The float totals are emptied into doubles this often, before they can lose digits.
  static constexpr int sweeps_between_folds = 32;

  void run_sweep(int sweep) override {
    const int kept = sweep - plan_.burn_in;
    draw(thetas_, sweep,
         {.into = {sums_.leaves(), recent_.back()},
          .textures = {{"recent", recent_.front()}},
          .uniforms = {{"fragments", fragments_},
                       {"adds_to_recent", kept > 0 && kept % sweeps_between_folds != 0}},
          .turns = 4 * turns_per_theta});
    recent_.swap();
    if (kept >= 0 && ((kept + 1) % sweeps_between_folds == 0 || sweep + 1 == plan_.sweeps)) {
      draw(fold_totals_, sweep,
           {.into = totals_.back(), .textures = {{"totals", totals_.front()}, {"recent", recent_.front()}}});
      totals_.swap();
    }
    sums_.add_up();
    update_chains(sweep, sums_);
  }

  Index fragments_;
  SumTree sums_;
  PingPong recent_;
  Program thetas_;
  Program fold_totals_;
};

}  // namespace

Variant tuned() {
  return variant.job<Tuned>({"tuned", "four thetas a fragment, totals in floats, and a tree of 32 branches"});
}

}  // namespace gpuduel::gl::gibbs
