// What the GL variants share: the textures, the tree of sums, and the update of alpha and beta.
#pragma once

#include <array>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include <gpuduel/algorithms/gibbs.hpp>
#include <gpuduel/gl.hpp>

#include "algorithms/gibbs/chains.hpp"
#include "primitives/seed.hpp"

namespace gpuduel::gl::gibbs {

/// The loop turns to allow for one theta. A draw makes far fewer attempts than its limit.
inline constexpr Index turns_per_theta = 32;

inline TextureSpec doubles(std::string name, Index count, Packing packing) {
  return {.name = std::move(name), .type = ElementType::f64, .shape = {count}, .packing = packing};
}

/// Adds up each chain's thetas, and their logs, with a pass for each level.
class SumTree {
 public:
  SumTree(Workspace& gpu, int slots, Index leaves_per_slot, Index fan_in)
      : slots_(slots), fan_in_(fan_in), add_(gpu.program("gibbs/add_sums.frag")) {
    for (const Index width : ChainPlan::levels_of_sums(leaves_per_slot, fan_in))
      levels_.push_back(gpu.scratch(doubles("sums", 2 * slots_ * width, rgba)));
  }

  const Texture& leaves() const { return levels_.front(); }
  const Texture& top() const { return levels_.back(); }
  /// How many pairs of sums one chain has on a level.
  Index width_of(const Texture& level) const { return level.size() / 2 / slots_; }

  void add_up() const {
    for (std::size_t i = 1; i < levels_.size(); ++i) {
      add_.draw({.into = levels_[i],
                 .textures = {{"level", levels_[i - 1]}},
                 .uniforms = {{"count", width_of(levels_[i - 1])}, {"fan_in", fan_in_}},
                 .turns = fan_in_});
    }
  }

 private:
  Index slots_;
  Index fan_in_;
  Program add_;
  std::vector<Texture> levels_;
};

/// Nothing is read back until the last sweep: each update writes its states straight into the history.
class GibbsJob : public ChainsJob {
 public:
  GibbsJob(Workspace& gpu, const Input& shapes, Packing packing)
      : ChainsJob(shapes),
        totals_(gpu.ping_pong(doubles("totals", plan_.slots * plan_.rows, rg))),
        pitch_(std::bit_ceil(static_cast<unsigned>(plan_.chains))),
        fold_(gpu.fold()),
        counts_(gpu.input({.name = "counts", .shape = {plan_.rows}, .packing = packing})),
        exposures_(gpu.input({.name = "exposures", .shape = {plan_.rows}, .packing = packing})),
        starts_(gpu.input({.name = "starts", .shape = {4 * plan_.chains}, .packing = rgba})),
        history_{gpu.output(half_of_history("even sweeps")), gpu.output(half_of_history("odd sweeps"))},
        means_(gpu.output(doubles("theta_mean", plan_.rows, rg))),
        update_(gpu.program("gibbs/update.frag")),
        average_(gpu.program("gibbs/average.frag")) {}

 protected:
  /// Draws with the inputs of shaders/gibbs/sweep.glsl, and the data.
  void draw(const Program& program, int sweep, Pass pass) const {
    pass.textures.insert(pass.textures.end(), {{"states", sweep == 0 ? starts_ : history_[(sweep - 1) % 2]},
                                               {"counts", counts_},
                                               {"exposures", exposures_}});
    pass.uniforms.insert(pass.uniforms.end(),
                         {{"first_state", first_chain_ + (sweep == 0 ? 0 : place_of(sweep - 1))},
                          {"first_chain", first_chain_},
                          {"sweep", sweep},
                          {"rows", plan_.rows},
                          seed_uniform(plan_.seed)});
    program.draw(pass);
  }

  /// A fragment for each chain adds up the tree's last few sums, and draws alpha and beta.
  void update_chains(int sweep, const SumTree& sums) const {
    // The pitch is a power of two, so a sweep's states never straddle two rows.
    const Index first = place_of(sweep) + first_chain_;
    draw(
        update_, sweep,
        {.into = history_[sweep % 2],
         .textures = {{"level", sums.top()}},
         .uniforms = {{"count", sums.width_of(sums.top())},
                      {"first_written", first},
                      {"adapts", sweep < plan_.burn_in},
                      {"most", glm::vec2(plan_.most_alpha, plan_.most_beta)}},
         .turns = 1024,
         .region = Region{static_cast<int>(first % fold_), static_cast<int>(first / fold_), plan_.slots, 1}});
  }

  /// One sweep of every chain that is running.
  virtual void run_sweep(int sweep) = 0;

  /// For each slot and row, the sum of the thetas that were kept.
  PingPong totals_;

 private:
  /// Where a sweep leaves its states. Even and odd sweeps take turns, because a pass may not sample its
  /// target.
  Index place_of(Index sweep) const { return sweep / 2 * pitch_; }

  TextureSpec half_of_history(std::string name) const {
    return {.name = std::move(name), .shape = {4 * place_of(plan_.sweeps + 1)}, .packing = rgba};
  }

  void send(const Array<float>& counts, const Array<float>& exposures, const Array<float>& starts) final {
    counts_.upload(counts);
    exposures_.upload(exposures);
    starts_.upload(starts);
  }

  void start() final { totals_.front().clear(); }

  void run_chains(int first_chain) final {
    first_chain_ = first_chain;
    for (int sweep = 0; sweep < plan_.sweeps; ++sweep) run_sweep(sweep);
  }

  std::vector<ChainState> finish() final {
    average_.draw({.into = means_,
                   .textures = {{"totals", totals_.front()}},
                   .uniforms = {{"rows", plan_.rows},
                                {"slots", plan_.slots},
                                {"draws", plan_.chains * (plan_.sweeps - plan_.burn_in)}},
                   .turns = plan_.slots});
    const std::array halves{history_[0].download<float>(), history_[1].download<float>()};
    std::vector<ChainState> states = plan_.starts();
    for (int sweep = 0; sweep < plan_.sweeps; ++sweep) {
      for (int chain = 0; chain < plan_.chains; ++chain) {
        const float* const words = &halves[sweep % 2][4 * (place_of(sweep) + chain)];
        states.push_back({words[0], words[1], words[2], words[3]});
      }
    }
    return states;
  }

  Array<double> theta_means() const final { return means_.download<double>(); }

  Index pitch_;
  Index fold_;
  int first_chain_ = 0;
  Texture counts_;
  Texture exposures_;
  Texture starts_;
  std::array<Texture, 2> history_;
  Texture means_;
  Program update_;
  Program average_;
};

}  // namespace gpuduel::gl::gibbs
