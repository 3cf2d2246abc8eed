// A stable split into 256 buckets by 255 splitters. Blending counts the buckets of each chunk of the list. A
// scan of the counts, bucket after bucket, then tells a chunk's keys where they go, and they go as points.
#pragma once

#include "algorithms/sort/buckets.hpp"
#include "algorithms/sort/place_job.hpp"
#include "algorithms/sort/point_counts.hpp"

namespace gpuduel::gl::sort {

class BucketSplit {
 public:
  BucketSplit(Workspace& gpu, Index count)
      : chunks_(ceil_div(count, chunk_size)),
        splitters_(gpu.scratch(pair_list("splitters", bucket_count - 1))),
        buckets_(gpu.scratch(word_list("buckets", count, rgba))),
        segments_(gpu.scratch(pair_list("segments", count))),
        starts_(gpu.scratch(word_list("bucket starts", bucket_count + 1))),
        // Before one more counter lie all the keys, which is the end of the last bucket.
        table_(gpu, bucket_count * chunks_ + 1, "sort/count_buckets.vert", defines()),
        find_buckets_(gpu.program("sort/find_buckets.frag", defines())),
        move_(gpu.program({.fragment = "sort/land_in_segment.frag",
                           .defines = defines(),
                           .vertex = "sort/move_to_buckets.vert"})),
        find_starts_(gpu.program("sort/bucket_starts.frag", defines())) {}

  static Defines defines() { return {{"BUCKETS", bucket_count}, {"CHUNK", chunk_size}}; }

  /// To be filled, in rising order, before `run`.
  const Texture& splitters() const { return splitters_; }

  /// After `run`, the start and the end of the bucket at each position.
  const Texture& segments() const { return segments_; }

  /// Returns the size of the largest bucket.
  Index run(PingPong& places) {
    const Index count = buckets_.size();
    find_buckets_.draw({.into = buckets_,
                        .textures = {{"places", places.front()}, {"splitters", splitters_}},
                        .uniforms = {{"count", count}},
                        .turns = 32});
    const Texture& scanned = table_.run(count, {{"buckets", buckets_}}, {{"chunks", chunks_}});
    move_.draw({.into = {places.back(), segments_},
                .textures = {{"places", places.front()}, {"buckets", buckets_}, {"scanned_table", scanned}},
                .uniforms = {{"chunks", chunks_}},
                .turns = chunk_size / 4,
                .points = count});
    places.swap();
    find_starts_.draw(
        {.into = starts_, .textures = {{"scanned_table", scanned}}, .uniforms = {{"chunks", chunks_}}});
    return largest_bucket(starts_.download<std::uint32_t>().to_vector());
  }

 private:
  /// A key looks at all earlier ones of its chunk. With this many, the table has a counter for each key.
  static constexpr Index chunk_size = 256;

  Index chunks_;
  Texture splitters_;
  Texture buckets_;
  Texture segments_;
  Texture starts_;
  PointCounts table_;
  Program find_buckets_;
  Program move_;
  Program find_starts_;
};

}  // namespace gpuduel::gl::sort
