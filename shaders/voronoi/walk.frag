#version 410 core
// A block of 4 x 4 cells walks down the pyramid of sorted sites, the nearest box first, and leaves out each box that
// can improve none of its cells. Rounding keeps order, so that needs no safety margin. A fragment's loops are
// limited, so it stops after STEPS steps, and the next pass goes on from there.

#include "tree/pyramid.glsl"
#include "voronoi/block.glsl"
#include "voronoi/label.glsl"

uniform bool is_first;
uniform isampler2DArray labels_so_far;
uniform usampler2D walks_so_far;
layout(location = 0) out ivec4 labels[4];
// The depth of the present box, or 0 at the end; its number; and for it and each box above it, a bit for each child
// that has had its turn.
layout(location = 4) out uvec4 walk;

ivec4 nearest[4];
vec4 least[4];

float worst_of_block() {
  vec4 of_columns = max(max(least[0], least[1]), max(least[2], least[3]));
  return max(max(of_columns.x, of_columns.y), max(of_columns.z, of_columns.w));
}

float squared_gap_to_block(Box box) {
  vec2 low = vec2(block_xs.x, block_ys.x), high = vec2(block_xs.w, block_ys.w);
  return squared_length(max(max(box.low.xy - high, low - box.high.xy), 0.0));
}

// Whether the box could bring a cell a nearer site, or an equally near one of a lower label.
// If it is a single site, those cells take it.
bool try_box(Box box, bool is_site) {
  precise vec4 dx = max(max(box.low.x - block_xs, block_xs - box.high.x), 0.0);
  precise vec4 dy = max(max(box.low.y - block_ys, block_ys - box.high.y), 0.0);
  ivec4 label = ivec4(label_of(box.low.z));
  ivec4 could_improve = ivec4(0);
  for (int row = 0; row < 4; ++row) {
    precise vec4 squared = dx * dx + dy[row] * dy[row];
    ivec4 wins_tie = ivec4(equal(squared, least[row])) & ivec4(lessThan(label, nearest[row]));
    ivec4 wins = ivec4(lessThan(squared, least[row])) | wins_tie;
    could_improve |= wins;
    if (is_site) {
      nearest[row] += wins * (label - nearest[row]);
      least[row] = min(least[row], squared);
    }
  }
  return could_improve != ivec4(0);
}

void main() {
  ivec2 block = ivec2(gl_FragCoord.xy);
  place_block(block);
  for (int row = 0; row < 4; ++row) {
    nearest[row] = is_first ? ivec4(0) : texelFetch(labels_so_far, ivec3(block, row), 0);
    least[row] = squared_distances(row, nearest[row]);
  }
  uvec4 earlier = is_first ? uvec4(1u, 0u, 0u, 0u) : texelFetch(walks_so_far, block, 0);
  uint depth = earlier.x;
  uint parent = earlier.y;
  uvec2 tried = earlier.zw;

  for (int turn = 0; turn < STEPS && depth != 0u; ++turn) {
    uint level = top_level - depth;
    uint last = (count - 1u) >> (2u * level);
    uint chosen = 0u;
    Box chosen_box = Box(vec4(0.0), vec4(0.0));
    float least_gap = BEYOND_REACH;
    for (uint child = 0u; child < 4u; ++child) {
      Box box = box_in_level(level, min(4u * parent + child, last));
      float gap = squared_gap_to_block(box);
      if (4u * parent + child <= last && (tried.x & (1u << child)) == 0u && gap < least_gap) {
        chosen = child;
        chosen_box = box;
        least_gap = gap;
      }
    }

    if (least_gap > worst_of_block()) {
      --depth;
      parent /= 4u;
      tried = uvec2((tried.x >> 4) | (tried.y << 28), tried.y >> 4);
    } else {
      tried.x |= 1u << chosen;
      bool could_improve = try_box(chosen_box, level == 0u);
      if (could_improve && level != 0u) {
        ++depth;
        parent = 4u * parent + chosen;
        tried = uvec2(tried.x << 4, (tried.y << 4) | (tried.x >> 28));
      }
    }
  }

  for (int row = 0; row < 4; ++row) labels[row] = nearest[row];
  walk = uvec4(depth, parent, tried);
}
