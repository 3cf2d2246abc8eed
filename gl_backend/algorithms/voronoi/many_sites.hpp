// For many sites: sorts them under a pyramid of boxes, of which each cell meets only a few.
#pragma once

#include <algorithm>
#include <cstdint>

#include "algorithms/voronoi/job.hpp"
#include "primitives/box_pyramid.hpp"
#include "primitives/merge_sort.hpp"

namespace gpuduel::gl::voronoi {

class ManySites final : public VoronoiJob {
 public:
  ManySites(Workspace& gpu, const Input& shapes)
      : VoronoiJob(gpu, shapes),
        labels_(gpu.ping_pong(
            {.name = "labels", .type = ElementType::i32, .shape = shapes.grid.shape(), .packing = blocks},
            Role::output)),
        distance_(gpu.output({.name = "distance", .shape = shapes.grid.shape(), .packing = blocks})),
        walks_(gpu.ping_pong({.name = "walks",
                              .type = ElementType::u32,
                              .shape = {distance_.height(), Index{4} * distance_.width()},
                              .packing = rgba})),
        rows_walking_(gpu.scratch(
            {.name = "rows walking", .type = ElementType::u32, .shape = {distance_.height(), 1}})),
        codes_(gpu.scratch(word_list("codes", site_count_, in_cells))),
        sorted_codes_(gpu.scratch(word_list("sorted codes", site_count_, in_cells))),
        order_(gpu.scratch(word_list("order", site_count_, in_cells))),
        sorted_sites_(gpu.scratch(point_list("sorted sites", site_count_, channels_for(with_label)))),
        pyramid_(gpu, site_count_, with_label),
        sort_(gpu, site_count_, ElementType::u32, true),
        walk_(gpu.program("voronoi/walk.frag", {{"STEPS", steps_per_pass}})),
        encode_(gpu.program("voronoi/site_codes.frag")),
        gather_(gpu.program("voronoi/sorted_sites.frag")),
        check_rows_(gpu.program("voronoi/still_walking.frag")),
        measure_(gpu.program("voronoi/distances.frag")) {}

  void compute() override {
    build_pyramid();
    walk(true);
    while (any_walking()) walk(false);
    measure_.draw(with_scene(
        {.into = distance_, .textures = {{"labels", labels_.front()}}, .uniforms = {{"unscale", unscale_}}}));
  }

  Output download() override {
    return {labels_.front().download<std::int32_t>(), distance_.download<float>()};
  }

 private:
  static constexpr Packing blocks{.channels = 4, .planes = 4};
  /// The dimensions of a sorted site.
  static constexpr Index with_label = 3;
  static constexpr Index steps_per_pass = 512;
  static constexpr Index turns_per_step = 16;

  void build_pyramid() {
    encode_.draw(with_scene({.into = codes_, .uniforms = {{"count", site_count_}}, .turns = cell_size}));
    sort_.run(codes_, sorted_codes_, &order_);
    gather_.draw(with_scene(
        {.into = sorted_sites_, .textures = {{"order", order_}}, .uniforms = {{"count", site_count_}}}));
    pyramid_.build(sorted_sites_);
  }

  void walk(bool is_first) {
    pyramid_.draw(
        walk_, sorted_sites_,
        with_scene({.into = {labels_.back(), walks_.back()},
                    .textures = {{"labels_so_far", labels_.front()}, {"walks_so_far", walks_.front()}},
                    .uniforms = {{"is_first", is_first}},
                    .turns = steps_per_pass * turns_per_step}));
    labels_.swap();
    walks_.swap();
  }

  /// An occlusion query would do, but gl-wide has none.
  bool any_walking() {
    check_rows_.draw(
        {.into = rows_walking_, .textures = {{"walks", walks_.front()}}, .turns = distance_.width()});
    return std::ranges::max(rows_walking_.download<std::uint32_t>()) != 0;
  }

  PingPong labels_;
  Texture distance_;
  PingPong walks_;
  Texture rows_walking_;
  Texture codes_;
  Texture sorted_codes_;
  Texture order_;
  Texture sorted_sites_;
  BoxPyramid pyramid_;
  MergeSort sort_;
  Program walk_;
  Program encode_;
  Program gather_;
  Program check_rows_;
  Program measure_;
};

}  // namespace gpuduel::gl::voronoi
