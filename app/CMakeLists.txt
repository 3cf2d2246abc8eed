find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp profile/*.cpp report/*.cpp terminal/*.cpp trace/*.cpp)
add_library(gpuduel_commands STATIC ${sources})
add_library(gpuduel::commands ALIAS gpuduel_commands)
target_include_directories(gpuduel_commands PUBLIC include PRIVATE .)
target_link_libraries(gpuduel_commands PUBLIC gpuduel::common
  PRIVATE gpuduel_internals CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
target_compile_options(gpuduel_commands PRIVATE -O1)  # Nothing here is hot, and CLI11 is slow to optimise.
gpuduel_detail_embed(gpuduel_commands style "${CMAKE_CURRENT_SOURCE_DIR}/report" gpuduel::app::report::style_sheets
  report/style.hpp StyleSheets "${CMAKE_CURRENT_SOURCE_DIR}/report/report.css")

add_subdirectory(viewer)
if(TARGET gpuduel_viewer)
  target_link_libraries(gpuduel_commands PRIVATE gpuduel_viewer)
endif()
set_property(SOURCE commands/view.cpp PROPERTY COMPILE_DEFINITIONS GPUDUEL_HAS_VIEWER=$<TARGET_EXISTS:gpuduel_viewer>)

add_executable(gpuduel_program main.cpp)
if(NOT GPUDUEL_SANITIZE)  # AddressSanitizer has an operator new of its own.
  target_sources(gpuduel_program PRIVATE allocation.cpp)
endif()
set_target_properties(gpuduel_program PROPERTIES OUTPUT_NAME gpuduel)
target_link_libraries(gpuduel_program PRIVATE gpuduel::gpuduel gpuduel::commands gpuduel_internals)

add_subdirectory(duel/shader)
add_subdirectory(user_code)
add_subdirectory(lab)
add_subdirectory(duel)
