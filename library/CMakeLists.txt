gpuduel_algorithm_files(headers "${PROJECT_SOURCE_DIR}/common/include/gpuduel/algorithms/NAME.hpp")
list(TRANSFORM headers REPLACE ".*/(.+)" "#include <gpuduel/algorithms/\\1>")
list(JOIN headers "\n" includes)
file(CONFIGURE OUTPUT include/gpuduel/algorithms.hpp CONTENT "#pragma once\n\n${includes}\n")

add_library(gpuduel STATIC builtin.cpp)
add_library(gpuduel::gpuduel ALIAS gpuduel)
target_include_directories(gpuduel PUBLIC include "${CMAKE_CURRENT_BINARY_DIR}/include"
  PRIVATE "${PROJECT_SOURCE_DIR}")
gpuduel_embed_sources(gpuduel "${PROJECT_SOURCE_DIR}" gpuduel::builtin_sources shaders/*/*
  common/algorithms/*/* common/geometry/* common/numerics/* gl_backend/algorithms/*/* gl_backend/primitives/*
  cuda_backend/algorithms/*/* cuda_backend/primitives/* cuda_backend/peers/*/*)
target_link_libraries(gpuduel PUBLIC gpuduel::common PRIVATE gpuduel::gl gpuduel::cuda_sim)
if(GPUDUEL_HAS_CUDA)
  target_link_libraries(gpuduel PRIVATE gpuduel::cuda gpuduel_peers)
else()
  string(REGEX REPLACE "[\"\\\\;#]" "" reason "${gpuduel_why_no_cuda}")
  set_property(SOURCE builtin.cpp APPEND PROPERTY COMPILE_DEFINITIONS GPUDUEL_WHY_NO_CUDA="${reason}")
endif()
target_compile_definitions(gpuduel PRIVATE GPUDUEL_HAS_CUDA=$<BOOL:${GPUDUEL_HAS_CUDA}>)
