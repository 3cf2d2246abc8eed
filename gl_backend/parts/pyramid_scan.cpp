#include "parts/pyramid_scan.hpp"

#include "parts/values.hpp"

namespace gpuduel::gl {
namespace {

/// Larger groups mean fewer writes on the way up, but more reads on the way down.
constexpr Index group_texels = 4;
constexpr Index group_size = 4 * group_texels;

Defines pyramid_defines(const ScanKind& kind) {
  Defines defines = scan_defines(kind.type, kind.op);
  defines["GROUP"] = group_texels;
  return defines;
}

}  // namespace

Defines scan_defines(ElementType type, Scan::Op op) {
  const bool sums = op == Scan::Op::sum;
  // Signed and unsigned sums have the same bits, and so can share a program.
  return {{"SUMS", sums ? 1 : 0}, type_define(sums && type == ElementType::i32 ? ElementType::u32 : type)};
}

PyramidScan::PyramidScan(Workspace& gpu, Index count, const ScanKind& kind)
    : kind_(kind),
      up_(gpu.program("scan/up.frag", pyramid_defines(kind))),
      down_(gpu.program("scan/down.frag", pyramid_defines(kind))) {
  while (count > group_size) {
    count = ceil_div(count, group_size);
    const auto level = [&](const char* name) {
      return gpu.scratch(
          {.name = name, .type = kind.type, .shape = {count}, .packing = rgba, .as_bits = true});
    };
    levels_.push_back({level("totals"), level("scanned totals")});
  }
}

void PyramidScan::run(const Texture& from, const Texture& into) const { scan_level(0, from, into); }

void PyramidScan::scan_level(std::size_t level, const Texture& values, const Texture& into) const {
  const Uniform largest{"largest", kind_.op == Scan::Op::max};
  const bool is_top = level == levels_.size();
  if (!is_top) {
    const Level& above = levels_[level];
    up_.draw(
        {.into = above.totals, .textures = {{"below", values}}, .uniforms = {largest}, .turns = group_size});
    scan_level(level + 1, above.totals, above.scanned);
  }
  // The top is one group, which never looks above itself.
  down_.draw({.into = into,
              .textures = {{"values", values}, {"scanned_above", is_top ? values : levels_[level].scanned}},
              .uniforms = {largest, {"exclusive", kind_.exclusive && level == 0}},
              .turns = group_texels + 4});
}

}  // namespace gpuduel::gl
