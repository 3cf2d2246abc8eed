# An algorithm from outside gpuduel. It sees only the public headers, and gets every command and the
# conformance suite.
cmake_minimum_required(VERSION 3.25)
project(life LANGUAGES CXX)

find_package(gpuduel 1.1 REQUIRED COMPONENTS testing)

add_library(life STATIC life.cpp life_gl.cpp)
gpuduel_embed_shaders(life shaders life::shaders)
gpuduel_embed_sources(life . life::sources life.cu life_gl.cpp shaders/*)
gpuduel_add_cuda_sources(life life.cu)
target_link_libraries(life PUBLIC gpuduel::gpuduel PRIVATE gpuduel::gl)

add_executable(life_program main.cpp)
set_target_properties(life_program PROPERTIES OUTPUT_NAME life)
target_link_libraries(life_program PRIVATE life gpuduel::commands)

enable_testing()
add_executable(life_tests life_test.cpp)
target_link_libraries(life_tests PRIVATE life gpuduel::testing)
gpuduel_discover_tests(life_tests "[life]")
add_test(NAME "life: the commands know it" COMMAND life_program compare life --generations 3)
