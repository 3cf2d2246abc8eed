# These files are compiled for the GPU and, unchanged, for the simulator.
file(GLOB portable_sources CONFIGURE_DEPENDS runtime/allocation.cu runtime/staging.cpp runtime/workspace.cpp
  primitives/*.cu)

add_subdirectory(simulator)

if(GPUDUEL_HAS_CUDA)
  add_library(gpuduel_cuda STATIC ${portable_sources}
    runtime/gpu.cpp runtime/green_context.cpp runtime/probes.cu runtime/throttle.cpp)
  add_library(gpuduel::cuda ALIAS gpuduel_cuda)
  gpuduel_add_variants(gpuduel_cuda "gpuduel::cuda::inline on_gpu" cuda_backend/algorithms cu cu)
  target_sources(gpuduel_cuda PRIVATE runtime/gl_interop.cpp)
  target_include_directories(gpuduel_cuda PUBLIC include PRIVATE .)
  target_link_libraries(gpuduel_cuda PUBLIC gpuduel::common CUDA::cudart_static
    PRIVATE gpuduel_internals ${CMAKE_DL_LIBS})
  target_compile_options(gpuduel_cuda PUBLIC
    "$<$<COMPILE_LANGUAGE:CUDA>:${gpuduel_cuda_arithmetic};--expt-relaxed-constexpr;-Xcompiler=-ffp-contract=off>")

  file(GLOB peer_support CONFIGURE_DEPENDS peers/support/*.cpp)
  add_library(gpuduel_peers STATIC ${peer_support})
  gpuduel_add_variants(gpuduel_peers gpuduel::peer cuda_backend/peers cu cu)
  target_include_directories(gpuduel_peers PRIVATE .)
  target_link_libraries(gpuduel_peers PRIVATE gpuduel::cuda gpuduel_internals ${CMAKE_DL_LIBS})
endif()
