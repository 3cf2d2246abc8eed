find_package(PNG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp formats/*.cpp measuring/*.cpp parts/*.cpp)
add_library(gpuduel_common STATIC ${sources})
add_library(gpuduel::common ALIAS gpuduel_common)
gpuduel_add_algorithms(gpuduel_common gpuduel algorithms/NAME.cpp)
target_include_directories(gpuduel_common PUBLIC include PRIVATE .)
target_compile_features(gpuduel_common PUBLIC cxx_std_20)
target_compile_definitions(gpuduel_common PRIVATE GPUDUEL_VERSION="${PROJECT_VERSION}")
target_link_libraries(gpuduel_common PRIVATE fmt::fmt nlohmann_json::nlohmann_json PNG::PNG Threads::Threads)

# A fused multiply-add rounds once where the contracts round twice. Outside references need this too.
target_compile_options(gpuduel_common PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)

# For the project's own targets: `common` with its unpublished headers.
add_library(gpuduel_internals INTERFACE)
target_include_directories(gpuduel_internals INTERFACE .)
target_link_libraries(gpuduel_internals INTERFACE gpuduel::common fmt::fmt)
