// What the GL variants share: everything but how points find their centres, and centres their points.
#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <utility>
#include <vector>

#include <gpuduel/algorithms/kmeans.hpp>
#include <gpuduel/gl.hpp>

#include "algorithms/kmeans/clustering.hpp"
#include "primitives/seed.hpp"

namespace gpuduel::gl::kmeans {

inline constexpr ElementType f32 = ElementType::f32;
inline constexpr ElementType i32 = ElementType::i32;
inline constexpr ElementType u32 = ElementType::u32;
inline constexpr Index bits_per_texel = 128;
inline constexpr Index entries_per_sum = 16;

inline TextureSpec words(std::string name, ElementType type, Index count, Packing packing) {
  return {.name = std::move(name), .type = type, .shape = {count}, .packing = packing, .as_bits = true};
}

/// How many points a lane takes in one pass: few enough for a short draw, and for a bit for each point and
/// centre to fit 16 MB. It is a whole number of texels of such bits.
inline Index lane_length_for(const ClusterLayout& layout) {
  const Index masks = (Index{1} << 20) / (layout.lanes() * layout.slots * layout.k);
  return bits_per_texel *
         std::min(std::clamp<Index>(masks, 1, 32), ceil_div(layout.points, layout.lanes() * bits_per_texel));
}

class KMeansJob : public LloydJob {
 public:
  KMeansJob(Workspace& gpu, const Input& shapes, Packing packing)
      : LloydJob(shapes),
        defines_{{"CHANNELS", packing.channels}},
        lane_length_(lane_length_for(layout_)),
        labels_(
            gpu.ping_pong(words("labels of each restart", i32, layout_.label_at(layout_.slots, 0), packing))),
        squared_(gpu.ping_pong(words("squared distances", f32, labels_.front().size(), packing))),
        tallies_(gpu.ping_pong(words("tallies", u32, layout_.lanes() * words_of_totals(), rgba))),
        gpu_(gpu),
        channels_(packing.channels),
        points_(gpu.input(words("points", f32, layout_.columns * layout_.point_stride, packing))),
        given_(gpu.input(words("given centres", f32, layout_.columns * layout_.centre_stride, packing))),
        scales_(gpu.input({.name = "fixed-point scales", .shape = {layout_.columns}})),
        centres_(
            gpu.ping_pong(words("centres of each restart", f32, layout_.slots * given_.size(), packing))),
        labels_before_(gpu.scratch(words("labels before", i32, labels_.front().size(), packing))),
        last_moves_(gpu.scratch(words("last moves", u32, labels_.front().size(), packing))),
        totals_(gpu.scratch(words("totals", u32, words_of_totals(), rgba))),
        kept_labels_(gpu.output(words("labels", i32, layout_.point_stride, packing))),
        kept_centres_(gpu.output(words("centres", f32, given_.size(), packing))),
        note_moves_(gpu.program("kmeans/note_moves.frag")),
        add_lanes_(gpu.program("kmeans/add_lanes.frag", defines_)),
        move_(gpu.program("kmeans/move_centres.frag", defines_)),
        sum_and_draw_(gpu.program("kmeans/tournament.frag", defines_)),
        place_(gpu.program("kmeans/place_centre.frag", defines_)),
        keep_(gpu.program("kmeans/keep.frag")) {
    Index count = layout_.points;
    do {
      count = ceil_div(count, entries_per_sum);
      levels_.push_back(gpu.scratch(words("sums of weights", u32, 4 * layout_.slots * count, rgba)));
    } while (count > 1);
  }

 protected:
  /// Draws with the inputs of shaders/kmeans/layout.glsl.
  void draw(const Program& program, Pass pass) {
    pass.textures.insert(pass.textures.end(),
                         {{"points", points_}, {"centres", centres_.front()}, {"fixed_scales", scales_}});
    pass.uniforms.insert(pass.uniforms.end(), {{"point_count", layout_.points},
                                               {"point_stride", layout_.point_stride},
                                               {"columns", layout_.columns},
                                               {"k", layout_.k},
                                               {"centre_stride", layout_.centre_stride},
                                               {"lanes", layout_.lanes()}});
    program.draw(pass);
  }

  /// Gives each point the nearest of these centres, if that is nearer than its own. Centre 0 begins afresh.
  virtual void try_centres(Index first, Index end) = 0;

  /// Adds the next `lane_length_` points of each lane to the tallies. Point 0 begins afresh.
  virtual void tally_lanes(Index first_point) = 0;

  Index turns_per_centre() const { return layout_.columns + 8; }
  Index turns_per_tally() const { return lane_length_ + lane_length_ / 8; }

  Defines defines_;
  Index lane_length_;
  PingPong labels_;
  /// From each point to the centre of its label.
  PingPong squared_;
  PingPong tallies_;

 private:
  Index words_of_totals() const { return Index{4} * layout_.slots * layout_.k * layout_.columns; }

  void send(const ConditionedPoints& conditioned) final {
    points_.upload(conditioned.points);
    given_.upload(conditioned.given_centres);
    scales_.upload(conditioned.fixed_scales);
  }

  void start() final {
    last_moves_.clear();
    layout_.slots == 1 ? gpu_.copy(centres_.front(), given_) : centres_.front().clear();
  }

  /// Adds up the squared distances by a tree, whose root also holds a point drawn by them.
  void sum_weights_and_draw(int first_restart, int centre) {
    for (std::size_t level = 0; level < levels_.size(); ++level) {
      const Texture& entries = level == 0 ? squared_.front() : levels_[level - 1];
      draw(sum_and_draw_,
           {.into = levels_[level],
            .textures = {{"squared", squared_.front()}, {"last_moves", last_moves_}, {"entries", entries}},
            .uniforms = {{"count", level == 0 ? layout_.points : entries.size() / 4 / layout_.slots},
                         {"round_number", level},
                         {"centre", centre},
                         {"first_restart", first_restart},
                         seed_uniform(seed_)},
            .turns = entries_per_sum});
    }
  }

  void draw_centre(int first_restart, int centre) final {
    if (centre > 0) try_centres(centre - 1, centre);
    sum_weights_and_draw(first_restart, centre);
    draw(
        place_,
        {.into = centres_.back(), .textures = {{"roots", levels_.back()}}, .uniforms = {{"centre", centre}}});
    centres_.swap();
  }

  bool assign(int step) final {
    if (step > 0) gpu_.copy(labels_before_, labels_.front());
    const Index batch = max_turns / turns_per_centre() - 8;
    for (Index first = 0; first < layout_.k; first += batch)
      try_centres(first, std::min<Index>(first + batch, layout_.k));
    return step == 0 ||
           note_moves_.count(
               {.into = last_moves_,
                .textures = {{"labels", labels_.front()}, {"labels_before", labels_before_}},
                .uniforms = {{"step_number", step}, {"texels", last_moves_.size() / channels_}}}) > 0;
  }

  void move_centres() final {
    for (Index first = 0; first < layout_.points; first += layout_.lanes() * lane_length_) tally_lanes(first);
    draw(add_lanes_,
         {.into = totals_, .textures = {{"tallies", tallies_.front()}}, .turns = layout_.lanes()});
    draw(move_, {.into = centres_.back(), .textures = {{"totals", totals_}}, .turns = channels_});
    centres_.swap();
  }

  std::vector<Score> scores() final {
    sum_weights_and_draw(0, layout_.k);
    const Array<std::uint32_t> roots = levels_.back().download<std::uint32_t>();
    std::vector<Score> found(layout_.slots);
    for (int slot = 0; slot < layout_.slots; ++slot)
      found[slot] = {std::bit_cast<float>(roots[4 * slot]), static_cast<int>(roots[4 * slot + 2])};
    return found;
  }

  void keep(int slot) final {
    const auto copy_slot = [&](const Texture& to, const Texture& batch) {
      keep_.draw({.into = to,
                  .textures = {{"batch", batch}},
                  .uniforms = {{"first_texel", slot * to.size() / channels_}}});
    };
    copy_slot(kept_labels_, labels_.front());
    copy_slot(kept_centres_, centres_.front());
  }

  Array<std::int32_t> kept_labels() const final { return kept_labels_.download<std::int32_t>(); }
  Array<float> kept_centres() const final { return kept_centres_.download<float>(); }

  Workspace& gpu_;
  Index channels_;
  Texture points_;
  Texture given_;
  Texture scales_;
  PingPong centres_;
  Texture labels_before_;
  Texture last_moves_;
  Texture totals_;
  Texture kept_labels_;
  Texture kept_centres_;
  std::vector<Texture> levels_;
  Program note_moves_;
  Program add_lanes_;
  Program move_;
  Program sum_and_draw_;
  Program place_;
  Program keep_;
};

}  // namespace gpuduel::gl::kmeans
