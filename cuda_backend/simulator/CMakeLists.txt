set(Boost_USE_STATIC_LIBS ON)
find_package(Boost CONFIG QUIET COMPONENTS context)
if(NOT TARGET Boost::context)
  set(Boost_USE_STATIC_LIBS OFF)
  find_package(Boost CONFIG REQUIRED COMPONENTS context)
endif()

set(GPUDUEL_SIMULATOR_HEADERS "${CMAKE_CURRENT_SOURCE_DIR}/include" CACHE INTERNAL "")

file(GLOB watching_sources CONFIGURE_DEPENDS checker/*.cpp counters/*.cpp findings/*.cpp instrumentation/*.cpp)

# The simulated CUDA runtime. It links nothing else of gpuduel's.
add_library(gpuduel_simulator STATIC
  arrays.cpp host_api.cpp launch.cpp memory.cpp order.cpp pipeline.cpp publications.cpp scheduler.cpp
  shared_memory.cpp thread.cpp ${watching_sources})
target_sources(gpuduel_simulator PRIVATE api/device.cpp api/narrow_float.cpp api/random.cpp api/tensor_cores.cpp
  api/textures.cpp)
set_property(SOURCE api/random.cpp PROPERTY INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/common")
target_include_directories(gpuduel_simulator PRIVATE . include ../include "${PROJECT_SOURCE_DIR}/common/include")
target_compile_features(gpuduel_simulator PUBLIC cxx_std_20)
target_compile_options(gpuduel_simulator PRIVATE -fno-semantic-interposition -ffp-contract=off)
target_link_libraries(gpuduel_simulator PRIVATE Boost::context Threads::Threads nlohmann_json::nlohmann_json
  ${CMAKE_DL_LIBS})

include(instrumentation/flags.cmake)
foreach(flags GPUDUEL_INSTRUMENT_GNU GPUDUEL_INSTRUMENT_Clang GPUDUEL_COUNT_GNU GPUDUEL_COUNT_Clang)
  list(JOIN ${flags} " " words)
  set_property(SOURCE findings/flags.cpp APPEND PROPERTY COMPILE_DEFINITIONS "${flags}=\"${words}\"")
endforeach()

set(rewritten "${CMAKE_CURRENT_BINARY_DIR}/rewritten/cuda_backend")

# The backend. Its header path and flags are private, so that a target can link both it and gpuduel::cuda.
add_library(gpuduel_cuda_sim STATIC ${portable_sources} device.cpp)
add_library(gpuduel::cuda_sim ALIAS gpuduel_cuda_sim)
gpuduel_add_variants(gpuduel_cuda_sim "gpuduel::cuda::inline on_simulator" cuda_backend/algorithms cu cpp)
target_include_directories(gpuduel_cuda_sim PRIVATE include "${rewritten}" .. PUBLIC ../include)
target_link_libraries(gpuduel_cuda_sim PUBLIC gpuduel::common gpuduel_simulator PRIVATE gpuduel_internals)
target_compile_options(gpuduel_cuda_sim PRIVATE ${GPUDUEL_SIMULATOR_FLAGS}
  $<$<CONFIG:Release>:-O2>)  # Quicker to compile than -O3.

# Kernels and their headers pass through the rewriter, which lets the simulator poison their shared memory.
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH backend)
file(GLOB included_files CONFIGURE_DEPENDS
  "${backend}/algorithms/*/*.cu" "${backend}/algorithms/*/*.cuh" "${backend}/primitives/*.cuh")
get_target_property(sources gpuduel_cuda_sim SOURCES)
set(kernel_files ${sources})
list(FILTER kernel_files INCLUDE REGEX "[.]cu$")
list(FILTER sources EXCLUDE REGEX "[.]cu$")
foreach(file IN LISTS kernel_files included_files)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${backend}" OUTPUT_VARIABLE name)
  set(copy "${rewritten}/${name}")
  if(file IN_LIST kernel_files)
    string(APPEND copy .cpp)
  else()
    set_source_files_properties("${copy}" PROPERTIES HEADER_FILE_ONLY ON)
  endif()
  gpuduel_detail_rewrite("${file}" "${copy}")
  list(APPEND sources "${copy}")
endforeach()
set_target_properties(gpuduel_cuda_sim PROPERTIES SOURCES "${sources}")

add_library(gpuduel_rewriter STATIC
  rewriter/editor.cpp rewriter/line_markers.cpp rewriter/qualifiers.cpp rewriter/rewrite.cpp rewriter/tokens.cpp)
target_include_directories(gpuduel_rewriter PRIVATE "${PROJECT_SOURCE_DIR}/common/include")
target_compile_features(gpuduel_rewriter PUBLIC cxx_std_20)

add_executable(gpuduel_rewrite_cuda rewriter/main.cpp)
add_executable(gpuduel::detail_rewrite_cuda ALIAS gpuduel_rewrite_cuda)
set_target_properties(gpuduel_rewrite_cuda PROPERTIES OUTPUT_NAME gpuduel-rewrite-cuda)
target_include_directories(gpuduel_rewrite_cuda PRIVATE "${PROJECT_SOURCE_DIR}/common/include")
target_link_libraries(gpuduel_rewrite_cuda PRIVATE gpuduel_rewriter)
