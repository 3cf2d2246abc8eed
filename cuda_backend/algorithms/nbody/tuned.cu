// The multipole method. A group is a largest node of up to 32 bodies, and one warp walks the tree for it, a
// node in each lane. Far nodes go into one local series, which each body then sums once.
#include "algorithms/nbody/multipoles.cuh"
#include "primitives/radix_tree.cuh"
#include "primitives/reduction.cuh"

namespace gpuduel::cuda::inline GPUDUEL_TARGET::nbody {
namespace {

constexpr int walking_threads = 64;

/// What a group does with a node.
enum class Use { nothing, local_series, series_at_each_body, each_pair, children };

struct Visit {
  Use use = Use::nothing;
  Subtree subtree{};
  int split = 0;
};

/// A series is used only where each of its terms is at most half of the one before.
__device__ Visit visit_of(const BodyTree& tree, const Subtree& subtree, const Box<2>& group,
                          const Disc& disc) {
  if (subtree.size() == 1) return {Use::each_pair, subtree};
  const int split = tree.split_of(subtree);
  const Disc source = disc_around(tree.boxes[subtree.node]);
  const float squared_distance = (source.centre - disc.centre).squared_length();
  const float radii = source.radius + disc.radius;
  if (squared_distance == 0 && radii == 2 * least_radius) return {};  // All these bodies coincide.

  if (subtree.slot(split) != no_slot) {
    if (4 * radii * radii <= squared_distance) return {Use::local_series, subtree, split};
    const Complex nearest{fminf(fmaxf(source.centre.re, group.low[0]), group.high[0]),
                          fminf(fmaxf(source.centre.im, group.low[1]), group.high[1])};
    if (4 * source.radius * source.radius <= (source.centre - nearest).squared_length())
      return {Use::series_at_each_body, subtree, split};
  }
  return {subtree.size() <= warp_size ? Use::each_pair : Use::children, subtree, split};
}

/// The sum of m / (source - place) over some bodies.
__device__ Complex sum_of_pairs(Span<const Body> sorted, int first, int last, Complex place) {
  Complex sum;
#pragma unroll 4
  for (int i = first; i <= last; ++i) {
    const Body other = sorted[i];
    const Complex d = Complex{other.x, other.y} - place;
    // 2^-100 changes no distance but 0, where the weight then stays finite.
    const float weight = __fdividef(other.mass, fmaf(d.re, d.re, fmaf(d.im, d.im, 0x1p-100F)));
    sum = multiply_add({d.re, -d.im}, weight, sum);
  }
  return sum;
}

/// One warp's nodes that are still to be visited, and the slots that wait until they can fill its lanes.
struct WalkLists {
  /// Above this, nodes are taken one at a time, and the stack then grows by less than the tree's height.
  static constexpr int roomy_stack = 192;

  Subtree stack[roomy_stack + most_tree_levels(most_tree_points) + 1];
  int far_slots[2 * warp_size];
};

/// The lanes that vote yes.
struct Voters {
  unsigned lanes;

  __device__ explicit Voters(bool yes) : lanes(__ballot_sync(all_lanes, yes ? 1 : 0)) {}
  __device__ int count() const { return __popc(lanes); }
  __device__ int before_me() const { return __popc(lanes & ((1U << lane_index()) - 1)); }

  template <class Action>
  __device__ void for_each(const Action& action) const {
    for (unsigned left = lanes; left != 0; left &= left - 1) action(__ffs(left) - 1);
  }
};

struct Sources {
  BodyTree tree;
  Span<const Holder> holders;
  Span<const Series> series;
  int terms;
};

/// The field at `place`, which is each lane's own and lies in the group's box.
__device__ float2 walk(const Sources& sources, const Box<2>& group, Complex place, WalkLists& lists) {
  const Disc disc = disc_around(group);
  Series local;
  double2 total = make_double2(0, 0);
  const auto add = [&](Complex sum) { total = make_double2(total.x + sum.re, total.y - sum.im); };

  if (lane_index() == 0) lists.stack[0] = sources.tree.root();
  __syncwarp();
  for (int stacked = 1, far_count = 0; stacked > 0;) {
    const int taken = min(min(stacked, warp_size), max(WalkLists::roomy_stack - stacked, 1));
    stacked -= taken;
    Visit visit;
    if (lane_index() < taken)
      visit = visit_of(sources.tree, lists.stack[stacked + lane_index()], group, disc);
    const int slot = visit.split / sample_gap;
    __syncwarp();

    const Voters opening(visit.use == Use::children);
    if (visit.use == Use::children) {
      lists.stack[stacked + 2 * opening.before_me()] = visit.subtree.left_of(visit.split);
      lists.stack[stacked + 2 * opening.before_me() + 1] = visit.subtree.right_of(visit.split);
    }
    stacked += 2 * opening.count();
    const Voters far(visit.use == Use::local_series);
    if (visit.use == Use::local_series) lists.far_slots[far_count + far.before_me()] = slot;
    far_count += far.count();
    __syncwarp();

    Voters(visit.use == Use::each_pair).for_each([&](int lane) {
      const int first = __shfl_sync(all_lanes, visit.subtree.first, lane);
      add(sum_of_pairs(sources.tree.sorted, first, __shfl_sync(all_lanes, visit.subtree.last, lane), place));
    });
    Voters(visit.use == Use::series_at_each_body).for_each([&](int lane) {
      const int theirs = __shfl_sync(all_lanes, slot, lane);
      const Series series = sources.series[theirs];
      add(multipole_at(series, sources.holders[theirs].disc, place, sources.terms));
    });
    for (; far_count >= (stacked > 0 ? warp_size : 1); far_count -= min(far_count, warp_size)) {
      if (lane_index() >= far_count) continue;
      const int mine = lists.far_slots[far_count - 1 - lane_index()];
      add_far_source(local, disc, sources.series[mine], sources.holders[mine].disc, sources.terms);
    }
  }

#pragma unroll
  for (int k = 0; k < most_terms; ++k) {
    if (k >= sources.terms) break;
    local.term[k] = {reduce_warp(Sum<float>{}, local.term[k].re),
                     reduce_warp(Sum<float>{}, local.term[k].im)};
  }
  add(local.at(disc.in_radii(place), sources.terms));
  return make_float2(static_cast<float>(total.x), static_cast<float>(total.y));
}

/// A warp takes the groups that start among its threads' positions.
__global__ void __launch_bounds__(walking_threads)
    walk_groups(Sources sources, Span<const unsigned> order, Span<float2> field) {
  __shared__ WalkLists lists[walking_threads / warp_size];
  const BodyTree& tree = sources.tree;
  const auto start = static_cast<int>(thread_index()) - lane_index();
  for (int position = start; position < start + warp_size && position < field.size;) {
    Subtree group = tree.root();
    while (group.size() > warp_size) {
      const int split = tree.split_of(group);
      group = position <= split ? group.left_of(split) : group.right_of(split);
    }
    position = group.last + 1;
    if (group.first < start) continue;

    const int own = min(group.first + lane_index(), group.last);
    const Body body = tree.sorted[own];
    const float2 sum = walk(sources, tree.box_of(group), {body.x, body.y}, lists[warp_index()]);
    if (lane_index() < group.size()) field[order[own]] = sum;
  }
}

__global__ void gather_bodies(Span<const Body> bodies, Span<const unsigned> order, Span<Body> sorted) {
  if (thread_index() < sorted.size) sorted[thread_index()] = bodies[order[thread_index()]];
}

struct MultipoleJob final : NBodyJob {
  using NBodyJob::NBodyJob;

  Index slots = series_slots(count);
  TreeBuffers<2> built{gpu, count, Role::scratch};
  RadixTreeBuilder<2> builder{gpu, count};
  Buffer<Body> sorted = gpu.scratch<Body>("sorted bodies", {count});
  Buffer<Holder> holders = gpu.scratch<Holder>("holders", {slots});
  Buffer<int> parents = gpu.scratch<int>("parents", {slots});
  Buffer<int> waiting = gpu.scratch<int>("waiting", {slots});
  Buffer<Series> series = gpu.scratch<Series>("series", {slots});

  void compute() override {
    builder.build({body_words, sizeof(Body) / sizeof(float)}, built);
    gpu.launch<gather_bodies>(thread_per(count), bodies(), built.order, sorted);
    const BodyTree tree{sorted, built.children(), built.boxes()};
    const Multipoles multipoles{holders, parents, waiting, series};
    gpu.launch<find_holders>(thread_per(slots), tree, multipoles);
    gpu.launch<sum_multipoles>({.blocks = ceil_div(slots, 64), .threads = 64}, sorted, multipoles);
    gpu.launch<walk_groups>({.blocks = ceil_div(count, walking_threads), .threads = walking_threads},
                            Sources{tree, holders, series, shapes.terms}, built.order, field());
  }
};

}  // namespace

Variant tuned() {
  return variant.job<MultipoleJob>({"tuned", "multipoles: a warp walks the tree for up to 32 bodies"});
}

}  // namespace gpuduel::cuda::inline GPUDUEL_TARGET::nbody
