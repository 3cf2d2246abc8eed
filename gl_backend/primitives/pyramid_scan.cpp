#include "primitives/pyramid_scan.hpp"

namespace gpuduel::gl {

PyramidScan::PyramidScan(Workspace& gpu, Index count, const ScanKind& kind)
    : kind_(kind),
      up_(gpu.program("scan/up.frag", defines())),
      down_(gpu.program("scan/down.frag", defines())) {
  do {
    count = ceil_div(count, 4 * group_texels);
    const Shape shape = kind.rows ? Shape{*kind.rows, count} : Shape{count};
    const auto level = [&](const char* name) {
      return gpu.scratch({.name = name, .type = kind.type, .shape = shape, .packing = rgba, .as_bits = true});
    };
    levels_.push_back({level("totals"), level("scanned totals")});
  } while (count >= 4 * group_texels);
}

Defines PyramidScan::defines() const {
  Defines defines = scan_defines(kind_.type, kind_.op);
  defines.insert({{"GROUP", group_texels}, {"ALONG_ROWS", kind_.rows ? 1 : 0}});
  return defines;
}

void PyramidScan::run(const Texture& from, const Texture& into) const { scan_level(0, from, into); }

const Texture& PyramidScan::scan_groups(std::size_t level, const Texture& values) const {
  const Level& above = levels_[level];
  up_.draw({.into = above.totals,
            .textures = {{"below", values}},
            .uniforms = {{"largest", kind_.op == Scan::Op::max}},
            .turns = 4 * group_texels});
  scan_level(level + 1, above.totals, above.scanned);
  return above.scanned;
}

void PyramidScan::scan_level(std::size_t level, const Texture& values, const Texture& into) const {
  // The top is less than one group, which never looks above itself.
  const Texture& scanned_above = level == levels_.size() ? values : scan_groups(level, values);
  down_.draw(
      {.into = into,
       .textures = {{"values", values}, {"scanned_above", scanned_above}},
       .uniforms = {{"largest", kind_.op == Scan::Op::max}, {"exclusive", kind_.exclusive && level == 0}},
       .turns = turns});
}

}  // namespace gpuduel::gl
