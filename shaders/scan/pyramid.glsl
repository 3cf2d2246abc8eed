// A level of the pyramid is one folded list or, with ALONG_ROWS, a grid whose rows are scanned apart. What lies
// past the end needs no care, because a scan carries nothing backwards.

#include "common/search.glsl"
#include "scan/operation.glsl"

#define OWN_TEXEL (ALONG_ROWS == 1 ? uint(gl_FragCoord.x) : OWN_INDEX)

uvec4 texel_at(usampler2D level, int row, uint index) {
  return texelFetch(level, ALONG_ROWS == 1 ? ivec2(index, row) : texel_of(index), 0);
}

uint scanned_group(usampler2D scanned_above, int row, uint group) {
  return lift(channel_of(texel_at(scanned_above, row, group / 4u), group));
}

// The running sums before each of four parts, in the contract's order: blocks of a power of two, largest first.
uvec4 sums_before(uint before_all, uvec3 parts) {
  uint halfway = combine(before_all, combine(parts.x, parts.y));
  return uvec4(before_all, combine(before_all, parts.x), halfway, combine(halfway, parts.z));
}

// Scans texel `index`, given the totals of the earlier texels in its group of GROUP. The scanned level above has the
// running sums at the group's two ends.
uvec4 scan_in_group(uvec4 four, uvec3 earlier_totals, usampler2D scanned_above, int row, uint index, bool exclusive) {
  uint group = index / uint(GROUP);
  uint place = index % uint(GROUP);
  uint total = total_of(four);
  uvec3 totals = earlier_totals;
  for (int i = 0; i < 3; ++i) totals[i] = uint(i) == place ? total : totals[i];
  uvec4 before_texels = sums_before(group > 0u ? scanned_group(scanned_above, row, group - 1u) : identity(), totals);

  uvec4 sums = sums_before(channel_of(before_texels, place), lift(four).xyz);
  if (!exclusive) {
    uint after = channel_of(before_texels, place + 1u);
    // The group's last sum has larger blocks than any before it. Only floats mind that.
    bool rounds = SUMS == 1 && TYPE == F32;
    if (place == 3u) after = rounds ? scanned_group(scanned_above, row, group) : combine(sums.x, total);
    sums = uvec4(sums.yzw, after);
  }
  return uvec4(lower(sums.x), lower(sums.y), lower(sums.z), lower(sums.w));
}

uvec4 scanned_texel(usampler2D values, usampler2D scanned_above, int row, uint index, bool exclusive) {
  uint first = index - index % uint(GROUP);
  uvec3 earlier_totals = uvec3(0u);
  for (int i = 0; i < 3; ++i) {
    if (first + uint(i) < index) earlier_totals[i] = total_of(texel_at(values, row, first + uint(i)));
  }
  return scan_in_group(texel_at(values, row, index), earlier_totals, scanned_above, row, index, exclusive);
}
