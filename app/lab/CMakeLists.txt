find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp checking/*.cpp grading/*.cpp)
list(FILTER sources EXCLUDE REGEX "/exchange[.]cpp$")

# What the checker and its worker share.
add_library(gpuduel_lab_exchange OBJECT exchange.cpp)
target_include_directories(gpuduel_lab_exchange PUBLIC kit/include)
target_link_libraries(gpuduel_lab_exchange PUBLIC gpuduel_user_code)
target_compile_options(gpuduel_lab_exchange PUBLIC -O1)

add_library(gpuduel_lab OBJECT ${sources})
target_include_directories(gpuduel_lab SYSTEM PRIVATE "${GPUDUEL_MINIZIP_HEADERS}")
target_link_libraries(gpuduel_lab PRIVATE gpuduel_lab_exchange)

target_sources(gpuduel_commands PRIVATE $<TARGET_OBJECTS:gpuduel_lab> $<TARGET_OBJECTS:gpuduel_lab_exchange>)
target_link_libraries(gpuduel_commands PRIVATE "${GPUDUEL_MINIZIP}" ZLIB::ZLIB)

# The worker also exports the drivers' functions.
gpuduel_add_helper(gpuduel_lab_worker lab-worker worker/gl.cpp worker/main.cpp worker/problem.cpp
  worker/shader_rules.cpp)
target_link_libraries(gpuduel_lab_worker PRIVATE gpuduel_lab_exchange gpuduel::gl)
target_compile_definitions(gpuduel_lab_worker PRIVATE GPUDUEL_HAS_CUDA=$<BOOL:${GPUDUEL_HAS_CUDA}>)
if(GPUDUEL_HAS_CUDA)
  target_link_libraries(gpuduel_lab_worker PRIVATE gpuduel::cuda)
endif()

gpuduel_provide(labs share/gpuduel/labs)
gpuduel_provide(app/lab/kit share/gpuduel/lab-kit)
