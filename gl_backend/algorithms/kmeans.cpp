#include <gpuduel/algorithms/kmeans.hpp>
#include <gpuduel/gl.hpp>

#include <algorithm>
#include <bit>

#include "algorithms/kmeans/clustering.hpp"
#include "primitives/seed.hpp"

namespace gpuduel::gl {
namespace {

constexpr ElementType f32 = ElementType::f32;
constexpr ElementType i32 = ElementType::i32;
constexpr ElementType u32 = ElementType::u32;
constexpr Index mask_bits = 128;
constexpr Index entries_per_round = 16;

TextureSpec words(std::string name, ElementType type, Index count, Packing packing) {
  return {.name = std::move(name), .type = type, .shape = {count}, .packing = packing, .as_bits = true};
}

/// How many points a lane takes in one pass: few enough for a short draw, and for 16 MB of masks.
Index lane_length_for(const ClusterLayout& layout) {
  const Index masks = (Index{1} << 20) / (layout.lanes() * layout.slots * layout.k);
  return mask_bits *
         std::min(std::clamp<Index>(masks, 1, 32), ceil_div(layout.points, layout.lanes() * mask_bits));
}

/// The schedule that both variants follow. They differ in how points find centres, and centres their points.
class KMeansJob : public LloydJob {
 public:
  KMeansJob(Workspace& gpu, const Input& shapes, Packing packing, const char* nearest)
      : LloydJob(shapes),
        defines_{{"CHANNELS", packing.channels}},
        lane_length_(lane_length_for(layout_)),
        labels_(
            gpu.ping_pong(words("labels of each restart", i32, layout_.label_at(layout_.slots, 0), packing))),
        gpu_(gpu),
        channels_(packing.channels),
        points_(gpu.input(words("points", f32, layout_.columns * layout_.point_stride, packing))),
        given_(gpu.input(words("given centres", f32, layout_.columns * layout_.centre_stride, packing))),
        scales_(gpu.input({.name = "fixed-point scales", .shape = {layout_.columns}})),
        centres_(
            gpu.ping_pong(words("centres of each restart", f32, layout_.slots * given_.size(), packing))),
        squared_(gpu.ping_pong(words("squared distances", f32, labels_.front().size(), packing))),
        labels_before_(gpu.scratch(words("labels before", i32, labels_.front().size(), packing))),
        last_moves_(gpu.scratch(words("last moves", u32, labels_.front().size(), packing))),
        totals_(
            gpu.scratch(words("totals", u32, Index{4} * layout_.slots * layout_.k * layout_.columns, rgba))),
        tallies_(gpu.ping_pong(words("tallies", u32, layout_.lanes() * totals_.size(), rgba))),
        kept_labels_(gpu.output(words("labels", i32, layout_.point_stride, packing))),
        kept_centres_(gpu.output(words("centres", f32, given_.size(), packing))),
        nearest_(gpu.program(nearest, defines_)),
        note_moves_(gpu.program("kmeans/note_moves.frag")),
        add_lanes_(gpu.program("kmeans/add_lanes.frag", defines_)),
        move_(gpu.program("kmeans/move_centres.frag", defines_)),
        tournament_(gpu.program("kmeans/tournament.frag", defines_)),
        place_(gpu.program("kmeans/place_centre.frag", defines_)),
        keep_(gpu.program("kmeans/keep.frag")) {
    Index count = layout_.points;
    do {
      count = ceil_div(count, entries_per_round);
      rounds_.push_back(gpu.scratch(words("winners", u32, 4 * layout_.slots * count, rgba)));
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

  /// Adds each lane's next points to the tallies. `members` tells the program whose they are.
  void tally(const Program& program, Index first_point, const Binding& members) {
    draw(program, {.into = tallies_.back(),
                   .textures = {members, {"tallies", tallies_.front()}},
                   .uniforms = {{"first_point", first_point}, {"lane_length", lane_length_}},
                   .turns = lane_length_ + lane_length_ / 8});
    tallies_.swap();
  }

  virtual void gather(Index first_point) = 0;

  Defines defines_;
  Index lane_length_;
  PingPong labels_;

 private:
  void send(const ConditionedPoints& conditioned) final {
    points_.upload(conditioned.points);
    given_.upload(conditioned.given_centres);
    scales_.upload(conditioned.fixed_scales);
  }

  void start() final {
    last_moves_.clear();
    layout_.slots == 1 ? gpu_.copy(centres_.front(), given_) : centres_.front().clear();
  }

  /// Lets these centres claim points.
  void offer(Index first_centre, Index end_centre) {
    const Index turns_per_centre = layout_.columns + 8;
    const Index batch = max_turns / turns_per_centre - 8;
    for (Index first = first_centre; first < end_centre; first += batch) {
      const Index end = std::min(first + batch, end_centre);
      draw(nearest_, {.into = {labels_.back(), squared_.back()},
                      .textures = {{"labels_so_far", labels_.front()}, {"squared_so_far", squared_.front()}},
                      .uniforms = {{"first_centre", first}, {"end_centre", end}},
                      .turns = (end - first) * turns_per_centre});
      labels_.swap();
      squared_.swap();
    }
  }

  void play_tournament(int first_restart, int centre) {
    for (std::size_t round = 0; round < rounds_.size(); ++round) {
      const Texture& entries = round == 0 ? squared_.front() : rounds_[round - 1];
      draw(tournament_,
           {.into = rounds_[round],
            .textures = {{"squared", squared_.front()}, {"last_moves", last_moves_}, {"entries", entries}},
            .uniforms = {{"count", round == 0 ? layout_.points : entries.size() / 4 / layout_.slots},
                         {"round_number", round},
                         {"centre", centre},
                         {"first_restart", first_restart},
                         seed_uniform(seed_)},
            .turns = entries_per_round});
    }
  }

  void draw_centre(int first_restart, int centre) final {
    if (centre > 0) offer(centre - 1, centre);
    play_tournament(first_restart, centre);
    draw(place_, {.into = centres_.back(),
                  .textures = {{"winners", rounds_.back()}},
                  .uniforms = {{"centre", centre}}});
    centres_.swap();
  }

  bool assign(int step) final {
    if (step > 0) gpu_.copy(labels_before_, labels_.front());
    offer(0, layout_.k);
    return step == 0 ||
           note_moves_.count(
               {.into = last_moves_,
                .textures = {{"labels", labels_.front()}, {"labels_before", labels_before_}},
                .uniforms = {{"step_number", step}, {"texels", last_moves_.size() / channels_}}}) > 0;
  }

  void move_centres() final {
    for (Index first = 0; first < layout_.points; first += layout_.lanes() * lane_length_) gather(first);
    draw(add_lanes_,
         {.into = totals_, .textures = {{"tallies", tallies_.front()}}, .turns = layout_.lanes()});
    draw(move_, {.into = centres_.back(), .textures = {{"totals", totals_}}, .turns = channels_});
    centres_.swap();
  }

  std::vector<Score> scores() final {
    play_tournament(0, layout_.k);
    const Array<std::uint32_t> roots = rounds_.back().download<std::uint32_t>();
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
  PingPong squared_;
  Texture labels_before_;
  Texture last_moves_;
  Texture totals_;
  PingPong tallies_;
  Texture kept_labels_;
  Texture kept_centres_;
  std::vector<Texture> rounds_;
  Program nearest_;
  Program note_moves_;
  Program add_lanes_;
  Program move_;
  Program tournament_;
  Program place_;
  Program keep_;
};

class Textbook final : public KMeansJob {
 public:
  Textbook(Workspace& gpu, const Input& shapes)
      : KMeansJob(gpu, shapes, {}, "kmeans/nearest.frag"),
        tally_(gpu.program("kmeans/tally_lanes.frag", defines_)) {}

 private:
  void gather(Index first_point) override { tally(tally_, first_point, {"labels", labels_.front()}); }

  Program tally_;
};

class Tuned final : public KMeansJob {
 public:
  Tuned(Workspace& gpu, const Input& shapes)
      : KMeansJob(gpu, shapes, rgba, "kmeans/nearest_tiled.frag"),
        masks_per_centre_(layout_.lanes() * lane_length_ / mask_bits),
        masks_(gpu.scratch(words("members", u32, 4 * masks_per_centre_ * layout_.slots * layout_.k, rgba))),
        mark_(gpu.program("kmeans/members.frag", defines_)),
        tally_(gpu.program("kmeans/tally_members.frag", defines_)) {}

 private:
  void gather(Index first_point) override {
    draw(mark_, {.into = masks_,
                 .textures = {{"labels", labels_.front()}},
                 .uniforms = {{"first_point", first_point}, {"masks_per_centre", masks_per_centre_}},
                 .turns = mask_bits / 4});
    tally(tally_, first_point, {"masks", masks_});
  }

  Index masks_per_centre_;
  Texture masks_;
  Program mark_;
  Program tally_;
};

}  // namespace

void add_kmeans(Registry& registry) {
  const auto sources = [](std::vector<std::string> shaders) {
    shaders.insert(shaders.end(),
                   {"add_lanes.frag", "move_centres.frag", "tally.glsl", "tournament.frag", "layout.glsl"});
    for (std::string& shader : shaders) shader.insert(0, "shaders/kmeans/");
    shaders.emplace_back("gl_backend/algorithms/kmeans.cpp");
    return shaders;
  };
  registry.add(variant.job<Textbook>(
      {"textbook", "a fragment for each point tries every centre; each centre gathers its points",
       sources({"nearest.frag", "tally_lanes.frag"})}));
  registry.add(variant.job<Tuned>({"tuned", "4 points by 8 centres a fragment; centres gather by bit masks",
                                   sources({"nearest_tiled.frag", "members.frag", "tally_members.frag"})}));
}

}  // namespace gpuduel::gl
