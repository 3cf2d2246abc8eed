add_executable(gpuduel_read_speed EXCLUDE_FROM_ALL read_speed.cpp)
target_link_libraries(gpuduel_read_speed PRIVATE gpuduel::common fmt::fmt)

# `sim` and `duel` compile these when they are run. Here they meet the project's warnings and linter.
file(GLOB kernels CONFIGURE_DEPENDS simulator/*.cu "${PROJECT_SOURCE_DIR}/examples/duel/*/*.cu")
add_library(gpuduel_standalone_kernels OBJECT)
gpuduel_add_cuda_sources(gpuduel_standalone_kernels SIMULATED_ONLY ${kernels})
