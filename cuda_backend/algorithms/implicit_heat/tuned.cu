#include <memory>
#include <vector>

#include "algorithms/implicit_heat/blocks.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat {

/// Solves lines in one launch if they fit a block, and else by way of lines that are 16 times shorter.
class LineSolver {
 public:
  LineSolver(Workspace& gpu, Lines<const float> like, unsigned narrowest = 16)
      : gpu_(gpu), tiling_(Tiling::of(like, narrowest)), runs_(ceil_div(like.length(), run_length)) {
    if (runs_ <= tiling_.runs) return;
    const Shape shape = like.are_rows ? Shape{like.count(), runs_} : Shape{runs_, like.count()};
    for (const char* name : {"joints' x", "joints' e", "joints' links"})
      joints_.push_back(gpu.scratch<float>(name, shape, rgba));
    of_joints_ = std::make_unique<LineSolver>(gpu, Lines<const float>{joints_[0], like.are_rows}, narrowest);
  }

  /// A thread writes only the cells that it has read, so `to` may be the system's x.
  void run(const System& system, Lines<float> to) const {
    const Launch all_runs = tiling_.launch(to.count(), runs_, tiling_.runs);
    if (!of_joints_) {
      gpu_.launch<solve_whole_lines>(all_runs, system, tiling_, to);
      return;
    }
    const Lines<float> x{joints_[0], to.are_rows};
    const Lines<float> e{joints_[1], to.are_rows};
    const Lines<float> links{joints_[2], to.are_rows};
    const System shorter{{x.grid, x.are_rows}, e.grid, links.grid};
    gpu_.launch<write_joints>(tiling_.launch(to.count(), runs_, tiling_.runs - 1), system, tiling_, x, e,
                              links);
    of_joints_->run(shorter, x);
    gpu_.launch<fill_runs>(all_runs, system, tiling_, shorter.x, to);
  }

 private:
  Workspace& gpu_;
  Tiling tiling_;
  Index runs_;
  std::vector<Buffer<float>> joints_;
  std::unique_ptr<LineSolver> of_joints_;
};

struct Tuned final : DiffusionJob {
  using DiffusionJob::DiffusionJob;

  LineSolver rows{gpu, {start, true}};
  LineSolver columns{gpu, {start, false}};

  void solve(Lines<const float> from) override {
    (from.are_rows ? rows : columns).run({from, {}, conductivity, shapes.rate}, {result, from.are_rows});
  }
};

Variant tuned() {
  return variant.job<Tuned>({"tuned", "four levels in a thread's registers, the rest in shared memory"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::implicit_heat
