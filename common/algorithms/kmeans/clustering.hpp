// What every k-means variant shares: how points become floats, how they lie in memory, and the order of work.
#pragma once

#include <cstdint>
#include <vector>

#include <gpuduel/algorithms/kmeans.hpp>
#include <gpuduel/job.hpp>

namespace gpuduel {

/// Points and centres are stored column by column, padded with zeros. A batch of restarts runs at once, each
/// in a slot of its own.
struct ClusterLayout {
  static constexpr int centre_padding = 16;

  explicit ClusterLayout(const KMeans::Input& shapes);

  constexpr Index point_at(Index point, Index column) const { return column * point_stride + point; }
  constexpr Index centre_at(Index slot, Index centre, Index column) const {
    return (slot * columns + column) * centre_stride + centre;
  }
  constexpr Index label_at(Index slot, Index point) const { return slot * point_stride + point; }

  /// Into how many lanes to cut the points, so that one worker for each lane, centre and column fills a GPU.
  Index lanes() const;

  Index points;
  Index point_stride;
  int columns;
  int k;
  Index centre_stride;
  int restarts;
  int slots;
};

/// Turns floats back into the input's units.
struct ClusterFrame {
  KMeans::Output restore(const ClusterLayout& layout, const Array<std::int32_t>& labels,
                         const Array<float>& centres, float inertia, int iterations) const;

  std::vector<double> medians;
  double unscale = 1;
};

/// Each column less its median, scaled by the one power of two that leaves every value just below 2^40, and
/// only then rounded to float. So far points lose no digits, and no sum of squares overflows.
struct ConditionedPoints {
  explicit ConditionedPoints(const KMeans::Input& input);

  ClusterFrame frame;
  Array<float> points;
  /// Zeros, when the starts are drawn.
  Array<float> given_centres;
  /// For each column, the power of two that turns a coordinate into 64-bit fixed point.
  Array<float> fixed_scales;
};

/// Runs the restarts and keeps the best. A backend supplies the steps.
class LloydJob : public Job<KMeans> {
 public:
  explicit LloydJob(const Input& shapes);

  void upload(const Input& input) final;
  void compute() final;
  Output download() final;

 protected:
  struct Score {
    float inertia = 0;
    /// The last step in which a label changed.
    int last_move = 0;
  };

  virtual void send(const ConditionedPoints& conditioned) = 0;

  /// Gives every slot the given centres, and forgets the labels.
  virtual void start() = 0;
  /// k-means++: replaces one centre with a point, drawn by its squared distance from the centres before it.
  virtual void draw_centre(int first_restart, int centre) = 0;
  /// Returns false once it knows that no label changed.
  virtual bool assign(int step) = 0;
  virtual void move_centres() = 0;
  /// One for each slot.
  virtual std::vector<Score> scores() = 0;
  virtual void keep(int slot) = 0;

  virtual Array<std::int32_t> kept_labels() const = 0;
  virtual Array<float> kept_centres() const = 0;

  ClusterLayout layout_;
  std::uint64_t seed_;

 private:
  bool draws_starts_;
  int most_steps_;
  ClusterFrame frame_;
  Score best_;
};

}  // namespace gpuduel
