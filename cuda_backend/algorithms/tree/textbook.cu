// Karras's method (2012): sort the codes, and let each inner node search for its own range and cut. Then
// every node merges its children's boxes, again and again, until the right ones have reached the root.
#include "algorithms/tree/job.cuh"
#include "numerics/places.hpp"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::tree {
namespace {

template <int dimensions>
__global__ void find_bounds(PointList<dimensions> points, Index count, Span<KeyBox<dimensions>> all) {
  if (thread_index() < count) all[0].take_in(points.box_of(thread_index()));
}

/// A place is a code and then the point's row. No two tie, so any sort of places is stable.
template <int dimensions>
__global__ void find_places(PointList<dimensions> points, Span<const KeyBox<dimensions>> all,
                            Span<Place> places) {
  const Index i = thread_index();
  if (i < places.size) places[i] = place_of(morton_code(points.box_of(i), all[0]), i);
}

/// One step of the bitonic network, as in `sort`.
__global__ void order_pairs(Span<Place> places, Index flipped_bits) {
  const Index i = thread_index();
  const Index partner = i ^ flipped_bits;
  if (i < partner && partner < places.size && places[partner] < places[i])
    places[i] = std::exchange(places[partner], places[i]);
}

__global__ void take_apart(Span<const Place> places, Span<unsigned> codes, Span<unsigned> order) {
  const Index i = thread_index();
  if (i >= places.size) return;
  codes[i] = static_cast<unsigned>(places[i] >> 32);
  order[i] = static_cast<unsigned>(places[i]);
}

/// Node i's range has one end at i, and holds the keys that are more like i's than its other neighbour is.
__global__ void find_children(Span<const unsigned> codes, Span<int2> children) {
  if (thread_index() >= children.size) return;
  const auto i = static_cast<int>(thread_index());
  const auto shared_bits = [&](int j) {
    if (j < 0 || j >= codes.size) return -1;
    return __clzll(place_of(codes[i] ^ codes[j], i ^ j));
  };
  const int direction = shared_bits(i + 1) > shared_bits(i - 1) ? 1 : -1;
  const int outside = shared_bits(i - direction);
  int reach = 2;
  while (shared_bits(i + reach * direction) > outside) reach *= 2;

  const auto last_sharing_more_than = [&](int bits) {
    int found = i;
    for (int step = reach / 2; step > 0; step /= 2) {
      if (shared_bits(found + step * direction) > bits) found += step * direction;
    }
    return found;
  };
  const int end = last_sharing_more_than(outside);
  const int split = last_sharing_more_than(shared_bits(end)) + min(direction, 0);
  children[i] = children_of(min(i, end), split, max(i, end), codes.size);
}

/// After pass k, counted from 0, a box is right if its node is at most k + 1 links above its leaves.
template <int dimensions>
__global__ void merge_boxes(PointList<dimensions> points, Span<const unsigned> order,
                            Span<const int2> children, Span<const Box<dimensions>> boxes,
                            Span<Box<dimensions>> next_boxes, Index pass) {
  const Index i = thread_index();
  if (i >= children.size) return;
  const auto box_of = [&](int node) -> Box<dimensions> {
    if (node >= children.size) return points.box_of(order[node - children.size]);
    return pass == 0 ? points.box_of(order[node]) : boxes[node];
  };
  next_boxes[i] = merged(box_of(children[i].x), box_of(children[i].y));
}

template <int dimensions>
struct SearchingBuilder {
  Workspace& gpu;
  Index count;
  Buffer<KeyBox<dimensions>> bounds = gpu.scratch<KeyBox<dimensions>>("bounds", {1});
  Buffer<Place> places = gpu.scratch<Place>("places", {count});
  Buffer<Box<dimensions>> spare_boxes = gpu.scratch<Box<dimensions>>("spare boxes", {count - 1});

  void build(PointList<dimensions> points, const TreeBuffers<dimensions>& tree) {
    const Launch launch = thread_per(count);
    gpu.fill_bytes(bounds.span(), 0xff);
    gpu.launch<find_bounds<dimensions>>(launch, points, count, bounds);
    gpu.launch<find_places<dimensions>>(launch, points, bounds, places);
    for (const Index flipped_bits : bitonic_steps(count))
      gpu.launch<order_pairs>(launch, places, flipped_bits);
    gpu.launch<take_apart>(launch, places, tree.codes, tree.order);
    gpu.launch<find_children>(launch, tree.codes, tree.children());

    // An even number of passes ends in the output.
    Span<Box<dimensions>> from = tree.boxes();
    Span<Box<dimensions>> to = spare_boxes;
    for (Index pass = 0; pass < round_up(most_tree_levels(count), 2); ++pass) {
      gpu.launch<merge_boxes<dimensions>>(launch, points, tree.order, tree.children(), from, to, pass);
      std::swap(from, to);
    }
  }
};

}  // namespace

Variant textbook() {
  return variant.prepared_by<Tree>(
      {"textbook", "each node searches for its range; boxes merge launch by launch"},
      prepare_job<SearchingBuilder<2>, SearchingBuilder<3>>);
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::tree
