find_package(ZLIB REQUIRED)
find_library(GPUDUEL_MINIZIP NAMES libminizip.a minizip REQUIRED)
find_path(GPUDUEL_MINIZIP_HEADERS minizip/zip.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/exchange[.]cpp$")

# What the checker and its worker share.
add_library(gpuduel_lab_exchange OBJECT exchange.cpp)
target_include_directories(gpuduel_lab_exchange PUBLIC .. kit/include "${PROJECT_SOURCE_DIR}")
target_link_libraries(gpuduel_lab_exchange PUBLIC gpuduel_internals)
target_compile_options(gpuduel_lab_exchange PUBLIC -O1)

add_library(gpuduel_lab OBJECT ${sources})
target_include_directories(gpuduel_lab SYSTEM PRIVATE "${GPUDUEL_MINIZIP_HEADERS}")
target_link_libraries(gpuduel_lab PRIVATE gpuduel_lab_exchange nlohmann_json::nlohmann_json)

target_sources(gpuduel_commands PRIVATE $<TARGET_OBJECTS:gpuduel_lab> $<TARGET_OBJECTS:gpuduel_lab_exchange>)
target_link_libraries(gpuduel_commands PRIVATE gpuduel_rewriter "${GPUDUEL_MINIZIP}" ZLIB::ZLIB)

# The worker exports the simulator and the drivers' functions, so a student's module links nothing.
add_executable(gpuduel_lab_worker worker/gl.cpp worker/main.cpp worker/shader_rules.cpp)
target_link_libraries(gpuduel_lab_worker PRIVATE
  gpuduel_lab_exchange gpuduel::gl $<LINK_LIBRARY:WHOLE_ARCHIVE,gpuduel_simulator> ${CMAKE_DL_LIBS})
set_target_properties(gpuduel_lab_worker PROPERTIES OUTPUT_NAME lab-worker ENABLE_EXPORTS ON
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/gpuduel" INSTALL_RPATH "$ORIGIN/../../lib/gpuduel;$ORIGIN/../../lib")
target_link_options(gpuduel_lab_worker PRIVATE LINKER:--disable-new-dtags)
add_dependencies(gpuduel_program gpuduel_lab_worker)
install(TARGETS gpuduel_lab_worker DESTINATION libexec/gpuduel)
install(TARGETS gpuduel_lab_worker DESTINATION libexec/gpuduel COMPONENT bundle EXCLUDE_FROM_ALL)

# The program finds these from its own place (see folders.hpp), so the build tree has them where they are installed.
function(gpuduel_provide folder destination)
  cmake_path(GET destination PARENT_PATH parent)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/${destination}" SYMBOLIC)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}/" DESTINATION ${destination})
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${folder}/" DESTINATION ${destination} COMPONENT bundle EXCLUDE_FROM_ALL)
endfunction()

gpuduel_provide(labs share/gpuduel/labs)
gpuduel_provide(app/lab/kit share/gpuduel/lab-kit)
gpuduel_provide(cuda_backend/simulator/include include/gpuduel/simulated-cuda)
