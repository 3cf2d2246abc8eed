file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpuduel_user_code STATIC ${sources})
target_include_directories(gpuduel_user_code PUBLIC .. "${PROJECT_SOURCE_DIR}")
target_link_libraries(gpuduel_user_code PUBLIC gpuduel_internals gpuduel_simulator nlohmann_json::nlohmann_json
  PRIVATE gpuduel_rewriter ${CMAKE_DL_LIBS})
target_compile_options(gpuduel_user_code PRIVATE -O1)
target_link_libraries(gpuduel_commands PRIVATE gpuduel_user_code)

# Adds a program, libexec/gpuduel/`name`, in which users' code runs. It exports the simulator, so that their
# code links nothing.
function(gpuduel_add_helper target name)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE gpuduel_user_code)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} ENABLE_EXPORTS ON
    LINK_LIBRARY_OVERRIDE_gpuduel_simulator WHOLE_ARCHIVE
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/gpuduel"
    INSTALL_RPATH "$ORIGIN/../../lib/gpuduel;$ORIGIN/../../lib")
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  add_dependencies(gpuduel_program ${target})
  install(TARGETS ${target} DESTINATION libexec/gpuduel)
  install(TARGETS ${target} DESTINATION libexec/gpuduel COMPONENT bundle EXCLUDE_FROM_ALL)
endfunction()

# Installs a folder that the program finds from its own place (see folders.hpp), and links it into the same
# place in the build tree. Further arguments go to install(DIRECTORY).
function(gpuduel_provide folder destination)
  cmake_path(GET destination PARENT_PATH parent)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/${destination}" SYMBOLIC)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}/" DESTINATION ${destination} ${ARGN})
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}/" DESTINATION ${destination}
    COMPONENT bundle EXCLUDE_FROM_ALL ${ARGN})
endfunction()

gpuduel_provide(cuda_backend/simulator/include include/gpuduel/simulated-cuda)

gpuduel_add_helper(gpuduel_sim_runner sim-runner runner/main.cpp)

# `gpuduel profile` compiles built-in kernels again, and loads them into the program.
foreach(folder common cuda_backend)
  gpuduel_provide(${folder} share/gpuduel/sources/${folder}
    FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN *.cu
    REGEX "/${folder}/(compare|formats|peers|results|runtime|simulator)$" EXCLUDE)
endforeach()

# Only our own names are exported, since others could take the place of a graphics driver's.
function(gpuduel_export_to_kernels target)
  set_target_properties(${target} PROPERTIES LINK_LIBRARY_OVERRIDE_gpuduel_simulator WHOLE_ARCHIVE)
  target_link_options(${target} PRIVATE
    "$<HOST_LINK:LINKER:--dynamic-list=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.txt>")
endfunction()
gpuduel_export_to_kernels(gpuduel_program)
