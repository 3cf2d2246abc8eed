// Passes that only measure the device: its ceilings, and how it filters.
#include "runtime/probes.hpp"

#include <cmath>
#include <memory>
#include <vector>

namespace gpuduel::gl {
namespace {

std::shared_ptr<Texture> texels(Workspace& gpu, Index width, Index height, Packing packing = rgba) {
  return std::make_shared<Texture>(gpu.scratch({.name = "probe",
                                                .type = ElementType::u32,
                                                .shape = {height, width * packing.channels},
                                                .packing = packing}));
}

/// Random words: a GPU would compress a texture that was only cleared, and read it faster than memory allows.
std::shared_ptr<Texture> noise(Workspace& gpu, Index side) {
  std::shared_ptr<Texture> texture = texels(gpu, side, side);
  gpu.program("runtime/probe_noise.frag").draw({.into = *texture});
  return texture;
}

/// Each fragment reads so many texels and writes one.
Probe gather_probe(Workspace& gpu, Index side, Index reads) {
  const auto from = noise(gpu, side);
  const auto to = texels(gpu, side, side / reads);
  const Program program = gpu.program("runtime/probe_gather.frag", {{"READS", reads}});
  return {.amount = 4 * static_cast<double>(from->size() + to->size()),
          .run = [=] { program.draw({.into = *to, .textures = {{"source", *from}}, .turns = reads}); }};
}

Probe scatter_probe(Workspace& gpu, Index side) {
  const auto to = texels(gpu, side, side, {});
  const Program program =
      gpu.program({.fragment = "runtime/probe_noise.frag", .vertex = "runtime/probe_scatter.vert"});
  const Index points = side * side / 16;
  return {.amount = static_cast<double>(points),
          .run = [=] { program.draw({.into = *to, .uniforms = {{"side", side}}, .points = points}); }};
}

Probe arithmetic_probe(Workspace& gpu, Index side, Index turns) {
  constexpr Index operations_per_turn = 2 * 4 * 16;
  const auto to = texels(gpu, side, side);
  const Program program = gpu.program("runtime/probe_arithmetic.frag");
  return {.amount = static_cast<double>(side * side * turns * operations_per_turn), .run = [=] {
            program.draw({.into = *to, .uniforms = {{"factor", 0.999F}, {"turns", turns}}, .turns = turns});
          }};
}

}  // namespace

bool has_exact_filter_weights(Device& device) {
  const Device::Scope scope(device);
  const std::unique_ptr<gpuduel::Workspace> workspace = device.make_workspace();
  auto& gpu = dynamic_cast<Workspace&>(*workspace);
  Texture ramp = gpu.input({.name = "ramp", .shape = {1, 2}, .filter = Filter::linear});
  const Texture weight = gpu.output({.name = "weight", .shape = {1, 1}});
  ramp.upload(AnyArray({1, 2}, std::vector<float>{0, 1}));
  gpu.program("runtime/probe_filter.frag").draw({.into = weight, .textures = {{"ramp", ramp}}});
  gpu.finish();
  // The nearest step of 1/256 is 0.30078.
  return std::abs(weight.download<float>()[0] - 0.3F) < 1e-5F;
}

Probe make_probe(Ceiling ceiling, Workspace& gpu, DeviceKind kind) {
  const bool is_gpu = kind == DeviceKind::gpu;
  const Index side = is_gpu ? 4096 : 1024;
  switch (ceiling) {
    case Ceiling::read: return gather_probe(gpu, side, 32);
    case Ceiling::copy: return gather_probe(gpu, side, 1);
    case Ceiling::scatter: return scatter_probe(gpu, side);
    case Ceiling::arithmetic: break;
  }
  return arithmetic_probe(gpu, side / 4, is_gpu ? 256 : 32);
}

}  // namespace gpuduel::gl
