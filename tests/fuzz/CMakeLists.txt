# The checks are in every build, for the seeded tests. Only the fuzzer's program needs libFuzzer.
add_library(gpuduel_fuzzed_readers STATIC EXCLUDE_FROM_ALL readers.cpp)
target_include_directories(gpuduel_fuzzed_readers PUBLIC ..)
target_link_libraries(gpuduel_fuzzed_readers PUBLIC gpuduel_internals)
target_compile_options(gpuduel_fuzzed_readers PRIVATE -Og)

add_library(gpuduel_fuzz_entry OBJECT EXCLUDE_FROM_ALL entry.cpp)
target_link_libraries(gpuduel_fuzz_entry PUBLIC gpuduel_fuzzed_readers)

if(GPUDUEL_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang OR NOT GPUDUEL_SANITIZE)
    message(FATAL_ERROR "GPUDUEL_FUZZ needs Clang and GPUDUEL_SANITIZE: CXX=clang++ cmake --preset fuzz")
  endif()
  target_compile_options(gpuduel_common PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(gpuduel_fuzz)
  target_link_libraries(gpuduel_fuzz PRIVATE gpuduel_fuzz_entry)
  target_link_options(gpuduel_fuzz PRIVATE -fsanitize=fuzzer)
endif()
