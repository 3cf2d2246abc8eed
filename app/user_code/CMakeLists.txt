file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpuduel_user_code STATIC ${sources})
target_include_directories(gpuduel_user_code PUBLIC .. "${PROJECT_SOURCE_DIR}")
target_link_libraries(gpuduel_user_code PUBLIC gpuduel_internals nlohmann_json::nlohmann_json
  PRIVATE gpuduel_rewriter ${CMAKE_DL_LIBS})
target_compile_options(gpuduel_user_code PRIVATE -O1)
target_link_libraries(gpuduel_commands PRIVATE gpuduel_user_code)

# Adds a program, libexec/gpuduel/`name`, in which users' code runs. It exports the simulator, so that their
# code links nothing.
function(gpuduel_add_helper target name)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE gpuduel_user_code $<LINK_LIBRARY:WHOLE_ARCHIVE,gpuduel_simulator>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} ENABLE_EXPORTS ON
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
