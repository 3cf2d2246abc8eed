add_library(gpuduel_cuda_tests OBJECT)
gpuduel_add_cuda_sources(gpuduel_cuda_tests course_api.cu primitives.cu runtime.cu)
gpuduel_add_cuda_sources(gpuduel_cuda_tests SIMULATED_ONLY faults_test.cu)
target_include_directories(gpuduel_cuda_tests PRIVATE "${PROJECT_SOURCE_DIR}/cuda_backend")
target_link_libraries(gpuduel_cuda_tests PRIVATE gpuduel::testing gpuduel_internals)
target_compile_options(gpuduel_cuda_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)

target_sources(gpuduel_tests PRIVATE both_ways_test.cpp rewriter_test.cpp)
if(NOT GPUDUEL_ONLY)
  target_sources(gpuduel_tests PRIVATE sparse_test.cpp)
endif()
target_link_libraries(gpuduel_tests PRIVATE gpuduel_cuda_tests gpuduel_rewriter)
target_compile_definitions(gpuduel_tests PRIVATE GPUDUEL_HAS_CUDA=$<BOOL:${GPUDUEL_HAS_CUDA}>)

add_executable(gpuduel_ordinary_program)
gpuduel_add_cuda_sources(gpuduel_ordinary_program SIMULATED_ONLY ordinary_program.cu)
add_dependencies(gpuduel_tests gpuduel_ordinary_program)
add_test(NAME "the simulator runs an ordinary CUDA program" COMMAND gpuduel_ordinary_program)
set_tests_properties("the simulator runs an ordinary CUDA program" PROPERTIES PASS_REGULAR_EXPRESSION
  "^hello from thread 3\nsum 499500\nblurred 0 1 2 1 0\ntransposed 0 3 1 4 2 5\n<<<1, 1>>>\n$")

# The hooks of -fsanitize=thread cannot share a program with AddressSanitizer.
if(NOT GPUDUEL_SANITIZE)
  add_executable(gpuduel_instrumented_program instrumented/main.cpp)
  target_include_directories(gpuduel_instrumented_program PRIVATE "${GPUDUEL_SIMULATOR_HEADERS}")
  gpuduel_add_cuda_sources(gpuduel_instrumented_program SIMULATED_ONLY
    instrumented/counted.cu instrumented/memory.cu instrumented/races.cu)
  get_target_property(rewritten gpuduel_instrumented_program SOURCES)
  list(FILTER rewritten INCLUDE REGEX "[.]cu[.]cpp$")
  set_property(SOURCE ${rewritten} APPEND PROPERTY COMPILE_OPTIONS
    ${GPUDUEL_INSTRUMENT_${CMAKE_CXX_COMPILER_ID}} ${GPUDUEL_COUNT_${CMAKE_CXX_COMPILER_ID}} -UNDEBUG -w)

  add_library(gpuduel_checking_tests OBJECT checking_test.cpp)
  target_include_directories(gpuduel_checking_tests PRIVATE "${GPUDUEL_SIMULATOR_HEADERS}")
  target_link_libraries(gpuduel_checking_tests PRIVATE gpuduel::testing gpuduel_simulator gpuduel_user_code)
  target_compile_definitions(gpuduel_checking_tests PRIVATE
    INSTRUMENTED_PROGRAM="$<TARGET_FILE:gpuduel_instrumented_program>"
    INSTRUMENTED_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}/instrumented/")
  target_link_libraries(gpuduel_tests PRIVATE gpuduel_checking_tests)
  add_dependencies(gpuduel_tests gpuduel_instrumented_program)
endif()
