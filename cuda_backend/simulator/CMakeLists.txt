set(Boost_USE_STATIC_LIBS ON)
find_package(Boost CONFIG QUIET COMPONENTS context)
if(NOT TARGET Boost::context)
  set(Boost_USE_STATIC_LIBS OFF)
  find_package(Boost CONFIG REQUIRED COMPONENTS context)
endif()

# The simulated CUDA runtime. It links nothing else of gpuduel's.
add_library(gpuduel_simulator STATIC
  host_api.cpp launch.cpp memory.cpp order.cpp pipeline.cpp publications.cpp scheduler.cpp thread.cpp)
target_include_directories(gpuduel_simulator PRIVATE include ../include "${PROJECT_SOURCE_DIR}/common/include")
target_compile_features(gpuduel_simulator PUBLIC cxx_std_20)
target_compile_options(gpuduel_simulator PRIVATE -fno-semantic-interposition)
target_link_libraries(gpuduel_simulator PRIVATE Boost::context Threads::Threads)

# The backend. Its header path and flags are private, so that a target can link both it and gpuduel::cuda.
add_library(gpuduel_cuda_sim STATIC ${portable_sources} device.cpp)
add_library(gpuduel::cuda_sim ALIAS gpuduel_cuda_sim)
gpuduel_add_algorithms(gpuduel_cuda_sim "gpuduel::cuda::inline simulated"
  "${PROJECT_SOURCE_DIR}/cuda_backend/algorithms/NAME.cu")
target_include_directories(gpuduel_cuda_sim PRIVATE include .. PUBLIC ../include)
target_link_libraries(gpuduel_cuda_sim PUBLIC gpuduel::common gpuduel_simulator PRIVATE gpuduel_internals)
target_compile_options(gpuduel_cuda_sim PRIVATE ${GPUDUEL_SIMULATOR_FLAGS}
  $<$<CONFIG:Release>:-O2>)  # Quicker to compile than -O3.

# A source's language is set for each folder, so here the .cu files can be C++.
get_target_property(sources gpuduel_cuda_sim SOURCES)
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)

add_library(gpuduel_rewriter STATIC rewriter/rewrite.cpp rewriter/tokens.cpp)
target_include_directories(gpuduel_rewriter PRIVATE "${PROJECT_SOURCE_DIR}/common/include")
target_compile_features(gpuduel_rewriter PUBLIC cxx_std_20)

add_executable(gpuduel_rewrite_cuda rewriter/main.cpp)
set_target_properties(gpuduel_rewrite_cuda PROPERTIES OUTPUT_NAME gpuduel-rewrite-cuda)
target_include_directories(gpuduel_rewrite_cuda PRIVATE "${PROJECT_SOURCE_DIR}/common/include")
target_link_libraries(gpuduel_rewrite_cuda PRIVATE gpuduel_rewriter)
