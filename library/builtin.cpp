#include <gpuduel/gpuduel.hpp>

#include "common/core/builtin.hpp"
#include "cuda_backend/runtime/backend.hpp"
#include "gl_backend/runtime/backend.hpp"

namespace gpuduel {

/// The build generates it.
const SourceFiles& builtin_sources();

namespace {

std::shared_ptr<Device> open_cuda([[maybe_unused]] const OpenOptions& options) {
#if GPUDUEL_HAS_CUDA
  return cuda::on_gpu::open_gpu(options);
#else
  throw DeviceError("CUDA was not built: " GPUDUEL_WHY_NO_CUDA);
#endif
}

/// Without nvcc the CUDA variants are still listed, so that they show as skipped rather than not at all.
[[maybe_unused]] void add_unbuilt_cuda_variants(Registry& registry) {
  for (const auto& algorithm : registry.algorithms()) {
    for (Variant variant : registry.variants(algorithm->name)) {
      if (variant.backend != "cuda-sim") continue;
      variant.backend = "cuda";  // It never opens, so nothing is prepared.
      registry.add(std::move(variant));
    }
  }
}

}  // namespace

Registry builtin_registry() {
  Registry registry;
  registry.add(
      BackendInfo{.name = "gl", .summary = "fragment shaders, OpenGL 4.1", .open = gl::open_context});
  registry.add(BackendInfo{.name = "gl-wide",
                           .summary = "the same shaders as compute dispatches, OpenGL 4.3",
                           .open = gl::open_wide_context,
                           .mode_of = "gl"});
  registry.add(BackendInfo{.name = "cuda", .summary = "CUDA kernels", .open = open_cuda});
  registry.add(BackendInfo{.name = "cuda-sim",
                           .summary = "the same CUDA kernels, simulated on the CPU",
                           .open = cuda::on_simulator::open_simulator,
                           .stands_in_for = "cuda"});
  registry.add(
      BackendInfo{.name = "peer", .summary = "NVIDIA's libraries", .open = open_cuda, .is_peer = true});

  registry.add_sources(builtin_sources());
  add_algorithms(registry);
  gl::add_algorithms(registry);
  cuda::on_simulator::add_algorithms(registry);
#if GPUDUEL_HAS_CUDA
  cuda::on_gpu::add_algorithms(registry);
  peer::add_algorithms(registry);
#else
  add_unbuilt_cuda_variants(registry);
#endif
  return registry;
}

Backend open(std::string_view backend, const OpenOptions& options) {
  return builtin_registry().open(backend, options);
}

}  // namespace gpuduel
