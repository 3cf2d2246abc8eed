// What every Gibbs variant shares: a chain's state, the options as a device sees them, and the order of work.
#pragma once

#include <cstdint>
#include <vector>

#include <gpuduel/algorithms/gibbs.hpp>
#include <gpuduel/job.hpp>

namespace gpuduel {

/// All that a sweep hands to the next. A step is the standard deviation of a Metropolis proposal's log.
struct alignas(16) ChainState {
  float alpha;
  float beta;
  float alpha_step;
  float joint_step;
};

inline constexpr float most_step_size = 4;

// Philox's counter is {row, sweep, chain, attempt}. The draws for alpha and beta take a row that no input
// has.
inline constexpr std::uint32_t no_row = 0xffffffffU;
inline constexpr std::uint32_t alpha_attempt = 0;
inline constexpr std::uint32_t joint_attempt = 1;
inline constexpr std::uint32_t first_beta_attempt = 2;

struct ChainPlan {
  explicit ChainPlan(const Gibbs::Input& shapes);

  /// Each chain's first state. They depend on no value of the input, and lie far apart.
  std::vector<ChainState> starts() const;

  /// How many sums each level of a tree has, from `count` down to the few that one thread adds up.
  static std::vector<Index> levels_of_sums(Index count, Index fan_in);

  Index rows;
  int chains;
  /// How many chains run at once, each in a slot of the arrays. It divides `chains`.
  int slots;
  int burn_in;
  /// With the burn-in.
  int sweeps;
  /// The largest floats below a0 and b0.
  float most_alpha;
  float most_beta;
  std::uint64_t seed;
};

/// Adds the means and the diagnostics to the samples, which have one row for each chain.
Gibbs::Output describe_samples(const Array<float>& alphas, const Array<float>& betas);

/// Runs the chains, a batch at a time, and gathers their samples. A backend supplies the steps.
class ChainsJob : public Job<Gibbs> {
 public:
  explicit ChainsJob(const Input& shapes) : plan_(shapes) {}

  void upload(const Input& input) final;
  void compute() final;
  Output download() final;

 protected:
  /// `starts` holds the words of each chain's first state.
  virtual void send(const Array<float>& counts, const Array<float>& exposures,
                    const Array<float>& starts) = 0;

  /// Zeroes the totals of theta.
  virtual void start() = 0;
  /// All sweeps of one chain for each slot.
  virtual void run_chains(int first_chain) = 0;
  /// Turns the totals into means, and returns the state before each sweep, by sweep and then by chain.
  virtual std::vector<ChainState> finish() = 0;

  virtual Array<double> theta_means() const = 0;

  ChainPlan plan_;

 private:
  Output described_;
};

}  // namespace gpuduel
