#include <gpuduel/algorithms/gibbs.hpp>
#include <gpuduel/gl.hpp>

#include <array>
#include <bit>

#include "algorithms/gibbs/chains.hpp"
#include "primitives/seed.hpp"

namespace gpuduel::gl {
namespace {

/// What a draw of one theta may take. Its attempts are far fewer than their limit.
constexpr Index turns_per_theta = 32;

TextureSpec doubles(std::string name, Index count, Packing packing) {
  return {.name = std::move(name), .type = ElementType::f64, .shape = {count}, .packing = packing};
}

/// Nothing is read back until the last sweep: each update writes its states straight into the history.
class GibbsJob : public ChainsJob {
 public:
  GibbsJob(Workspace& gpu, const Input& shapes, Packing packing, Index fan_in)
      : ChainsJob(shapes),
        fragments_(plan_.slots * ceil_div(plan_.rows, packing.channels)),
        totals_(gpu.ping_pong(doubles("totals", plan_.slots * plan_.rows, rg))),
        fan_in_(fan_in),
        pitch_(std::bit_ceil(static_cast<unsigned>(plan_.chains))),
        fold_(gpu.fold()),
        counts_(gpu.input({.name = "counts", .shape = {plan_.rows}, .packing = packing})),
        exposures_(gpu.input({.name = "exposures", .shape = {plan_.rows}, .packing = packing})),
        starts_(gpu.input({.name = "starts", .shape = {4 * plan_.chains}, .packing = rgba})),
        history_{gpu.output(half_of_history("even sweeps")), gpu.output(half_of_history("odd sweeps"))},
        means_(gpu.output(doubles("theta_mean", plan_.rows, rg))),
        add_(gpu.program("gibbs/add_sums.frag")),
        update_(gpu.program("gibbs/update.frag")),
        average_(gpu.program("gibbs/average.frag")) {
    for (const Index count : ChainPlan::levels_of_sums(fragments_ / plan_.slots, fan_in))
      levels_.push_back(gpu.scratch(doubles("sums", 2 * plan_.slots * count, rgba)));
  }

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
                          {"fragments", fragments_},
                          seed_uniform(plan_.seed)});
    program.draw(pass);
  }

  /// Fills the tree's first level, and after the burn-in adds to the totals.
  virtual void draw_thetas(int sweep, const Texture& sums) = 0;

  Index fragments_;
  PingPong totals_;

 private:
  /// Where a sweep leaves its states. Even and odd sweeps take turns, because a pass may not sample its
  /// target.
  Index place_of(Index sweep) const { return sweep / 2 * pitch_; }

  TextureSpec half_of_history(std::string name) const {
    return {.name = std::move(name), .shape = {4 * place_of(plan_.sweeps + 1)}, .packing = rgba};
  }

  Index count_of(const Texture& level) const { return level.size() / 2 / plan_.slots; }

  void send(const Array<float>& counts, const Array<float>& exposures, const Array<float>& starts) final {
    counts_.upload(counts);
    exposures_.upload(exposures);
    starts_.upload(starts);
  }

  void start() final { totals_.front().clear(); }

  void run_chains(int first_chain) final {
    first_chain_ = first_chain;
    for (int sweep = 0; sweep < plan_.sweeps; ++sweep) {
      draw_thetas(sweep, levels_.front());
      for (std::size_t level = 1; level < levels_.size(); ++level) {
        add_.draw({.into = levels_[level],
                   .textures = {{"level", levels_[level - 1]}},
                   .uniforms = {{"count", count_of(levels_[level - 1])}, {"fan_in", fan_in_}},
                   .turns = fan_in_});
      }
      // The pitch is a power of two, so a sweep's states never straddle two rows.
      const Index first = place_of(sweep) + first_chain;
      draw(update_, sweep,
           {.into = history_[sweep % 2],
            .textures = {{"level", levels_.back()}},
            .uniforms = {{"count", count_of(levels_.back())},
                         {"first_written", first},
                         {"adapts", sweep < plan_.burn_in},
                         {"most", glm::vec2(plan_.most_alpha, plan_.most_beta)}},
            .turns = 1024,
            .region =
                Region{static_cast<int>(first % fold_), static_cast<int>(first / fold_), plan_.slots, 1}});
    }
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

  Index fan_in_;
  Index pitch_;
  Index fold_;
  int first_chain_ = 0;
  Texture counts_;
  Texture exposures_;
  Texture starts_;
  std::array<Texture, 2> history_;
  Texture means_;
  std::vector<Texture> levels_;
  Program add_;
  Program update_;
  Program average_;
};

class Textbook final : public GibbsJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : GibbsJob(gpu, shapes, {}, 2), theta_(gpu.program("gibbs/theta.frag")) {}

 private:
  void draw_thetas(int sweep, const Texture& sums) override {
    draw(theta_, sweep,
         {.into = {sums, totals_.back()},
          .textures = {{"totals", totals_.front()}},
          .uniforms = {{"is_kept", sweep >= plan_.burn_in}},
          .turns = turns_per_theta});
    totals_.swap();
  }

  Program theta_;
};

class Tuned final : public GibbsJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : GibbsJob(gpu, shapes, rgba, 32),
        recent_(gpu.ping_pong({.name = "recent totals", .shape = {4 * fragments_}, .packing = rgba})),
        thetas_(gpu.program("gibbs/four_thetas.frag")),
        fold_totals_(gpu.program("gibbs/fold_totals.frag")) {}

 private:
  static constexpr int sweeps_between_folds = 32;

  void draw_thetas(int sweep, const Texture& sums) override {
    const int kept = sweep - plan_.burn_in;
    draw(thetas_, sweep,
         {.into = {sums, recent_.back()},
          .textures = {{"recent", recent_.front()}},
          .uniforms = {{"adds_to_recent", kept > 0 && kept % sweeps_between_folds != 0}},
          .turns = 4 * turns_per_theta});
    recent_.swap();
    if (kept < 0 || ((kept + 1) % sweeps_between_folds != 0 && sweep + 1 < plan_.sweeps)) return;
    draw(fold_totals_, sweep,
         {.into = totals_.back(), .textures = {{"totals", totals_.front()}, {"recent", recent_.front()}}});
    totals_.swap();
  }

  PingPong recent_;
  Program thetas_;
  Program fold_totals_;
};

}  // namespace

void add_gibbs(Registry& registry) {
  const auto sources = [](const char* thetas) {
    return std::vector<std::string>{thetas, "shaders/gibbs/update.frag", "shaders/gibbs/gamma.glsl",
                                    "shaders/gibbs/doubles.glsl", "gl_backend/algorithms/gibbs.cpp"};
  };
  registry.add(variant.job<Textbook>(
      {"textbook", "a fragment for each theta, then a tree of sums", sources("shaders/gibbs/theta.frag")}));
  registry.add(
      variant.job<Tuned>({"tuned", "four thetas a fragment, totals in floats, and a tree of 32 branches",
                          sources("shaders/gibbs/four_thetas.frag")}));
}

}  // namespace gpuduel::gl
