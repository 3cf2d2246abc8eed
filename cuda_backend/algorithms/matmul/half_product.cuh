// How `cuda/tensor` multiplies in halves: it splits both factors, multiplies the parts, and adds the terms of
// the values that were left out.
#pragma once

#include <gpuduel/algorithms/matmul.hpp>
#include <gpuduel/cuda.cuh>

#include <algorithm>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "algorithms/matmul/half_tiles.cuh"
#include "runtime/current_device.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul::halves {

template <Side side>
class HalfFactor {
 public:
  HalfFactor(Workspace& gpu, const std::string& name, Index lines, Index terms)
      : gpu_(gpu),
        slabs_deep_(static_cast<int>(ceil_div(terms, Slab::terms))),
        slabs_(gpu.scratch<Slab>("halves of " + name, {ceil_div(lines, Slab::lines) * slabs_deep_})),
        // Each costs a launch and a rounding. A longer sum has the time and the bound for more.
        left_out_(gpu.scratch<Place>("left out of " + name, {terms / 64})) {}

  void split(Factor matrix, Span<Survey> survey) const {
    gpu_.launch<split_factor<side>>(looping_over(gpu_, slabs_.size() * Slab::lines * Slab::terms / 8), matrix,
                                    slabs_, slabs_deep_, survey, left_out_);
  }

  bool is_usable(Survey survey) const { return survey.can_be_split() && survey.left_out <= left_out_.size(); }

  /// In a fixed order, so that the bits repeat.
  std::vector<Place> left_out(Survey survey) const {
    std::vector<Place> places = gpu_.read(left_out_.span().subspan(0, survey.left_out));
    std::ranges::sort(places, {}, [](Place place) { return std::pair(place.row, place.column); });
    return places;
  }

  Span<const Slab> slabs() const { return slabs_; }
  int slabs_deep() const { return slabs_deep_; }

 private:
  Workspace& gpu_;
  int slabs_deep_;
  Buffer<Slab> slabs_;
  Buffer<Place> left_out_;
};

class HalfProduct {
 public:
  /// Splitting pays where each value is used many times, and where every multiprocessor gets a tile.
  static bool suits(const Workspace& gpu, const Matmul::Input& shapes) {
    const Index rows = round_up(shapes.a.rows(), Slab::lines);
    const Index columns = round_up(shapes.b.columns(), Slab::lines);
    const Index terms = round_up(shapes.b.rows(), Slab::terms);
    return std::min({rows, columns, terms}) >= 512 &&
           rows * columns >= Index{Slab::lines} * Slab::lines * gpu.multiprocessors() &&
           std::max(rows, columns) * terms <= std::numeric_limits<int>::max() &&
           shared_bytes <= gpu.max_shared_bytes() &&
           has_room_for(2 * (rows + columns) * terms + rows * columns);
  }

  HalfProduct(Workspace& gpu, Grid<float> product, Index terms)
      : gpu_(gpu),
        product_(product),
        a_(gpu, "a", product.height, terms),
        b_(gpu, "b", product.width, terms) {}

  /// Takes the two surveys once their reach is known, and completes them.
  void split(Factor a, Factor b, Span<Survey> surveys) const {
    a_.split(a, surveys.subspan(0, 1));
    b_.split(b, surveys.subspan(1, 1));
  }

  bool is_usable(Survey of_a, Survey of_b) const { return a_.is_usable(of_a) && b_.is_usable(of_b); }

  void run(Factor a, Factor b, Survey of_a, Survey of_b) const {
    gpu_.launch<multiply_halves>({.blocks = tile_count(product_, Slab::lines, Slab::lines),
                                  .threads = tile_threads,
                                  .shared_bytes = shared_bytes},
                                 a_.slabs(), b_.slabs(), a_.slabs_deep(), product_,
                                 -scale_exponent(of_a) - scale_exponent(of_b));
    for (const Place place : a_.left_out(of_a))
      gpu_.launch<add_left_out_of_a>(thread_per(product_.width), place, a, b, product_);
    for (const Place place : b_.left_out(of_b))
      gpu_.launch<add_left_out_of_b>(thread_per(product_.height), place, a, b, product_, of_a);
  }

 private:
  static constexpr Index shared_bytes = stages * sizeof(Stage);

  /// Goes by the total and not by what is free, so that other programs do not change the product's bits.
  static bool has_room_for(Index floats) {
    return floats * Index{sizeof(float)} <= current_device().memory_bytes / 4 * 3;
  }

  Workspace& gpu_;
  Grid<float> product_;
  HalfFactor<Side::a> a_;
  HalfFactor<Side::b> b_;
};

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::matmul::halves
