find_package(Iconv REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_library(GPUDUEL_MINIZIP NAMES libminizip.a minizip REQUIRED)
find_path(GPUDUEL_MINIZIP_HEADERS minizip/zip.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/algorithms/[^/]+/contract[.]cpp$")
gpuduel_algorithm_files(contracts algorithms/NAME/contract.cpp)
add_library(gpuduel_common STATIC ${sources} ${contracts})
add_library(gpuduel::common ALIAS gpuduel_common)
gpuduel_add_registration(gpuduel_common gpuduel ${gpuduel_algorithms})
target_include_directories(gpuduel_common PUBLIC include PRIVATE .)
target_compile_features(gpuduel_common PUBLIC cxx_std_20)
target_link_libraries(gpuduel_common PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  Iconv::Iconv JPEG::JPEG PNG::PNG "${GPUDUEL_MINIZIP}" ZLIB::ZLIB)
target_include_directories(gpuduel_common SYSTEM PRIVATE "${GPUDUEL_MINIZIP_HEADERS}")
target_precompile_headers(gpuduel_common PRIVATE ../cmake/standard_headers.hpp <fmt/format.h>
  <gpuduel/contract.hpp> <gpuduel/reference.hpp> <gpuduel/registry.hpp>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # With precompiled headers, these fire inside std::string's operator+.
  target_compile_options(gpuduel_common PRIVATE -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
endif()

# A fused multiply-add rounds once where the contracts round twice. Outside references need this too.
target_compile_options(gpuduel_common PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)

# What a result file says of the build.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} -ffp-contract=off" flags)
set(cuda_compiler "")
if(GPUDUEL_HAS_CUDA)
  set(cuda_compiler "nvcc ${CMAKE_CUDA_COMPILER_VERSION}")
  string(JOIN " " flags "${flags}," nvcc ${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${build_type}}
    ${gpuduel_cuda_arithmetic} for ${CMAKE_CUDA_ARCHITECTURES})
endif()
string(REGEX REPLACE "[\"\\\\;]" "" flags "${flags}")
set_property(SOURCE results/provenance.cpp PROPERTY COMPILE_DEFINITIONS
  GPUDUEL_VERSION="${PROJECT_VERSION}" GPUDUEL_FLAGS="${flags}" GPUDUEL_CUDA_COMPILER="${cuda_compiler}"
  GPUDUEL_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

# For the project's own targets: `common` with its unpublished headers.
add_library(gpuduel_internals INTERFACE)
target_include_directories(gpuduel_internals INTERFACE .)
target_link_libraries(gpuduel_internals INTERFACE gpuduel::common fmt::fmt)
