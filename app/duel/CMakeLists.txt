find_package(tomlplusplus REQUIRED)

# Everything but the options runs in the worker, which a crash of the user's code takes with it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
gpuduel_add_helper(gpuduel_duel_worker duel-worker ${sources})
gpuduel_add_cuda_sources(gpuduel_duel_worker kernel_side.cu)
target_link_libraries(gpuduel_duel_worker PRIVATE gpuduel::commands gpuduel_user_shaders gpuduel_rewriter)
target_compile_options(gpuduel_duel_worker PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)

# toml++ is used as a header, so that nothing more is needed at run time.
get_target_property(toml_headers tomlplusplus::tomlplusplus INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(gpuduel_duel_worker SYSTEM PRIVATE ${toml_headers})

gpuduel_provide(app/duel/kit share/gpuduel/duel-kit)

# Kernels may include GLM, which the compiler's own search may not reach, and a bundle's host may not have.
find_path(GPUDUEL_GLM_HEADERS glm/glm.hpp REQUIRED)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/gpuduel/duel-glm")
file(CREATE_LINK "${GPUDUEL_GLM_HEADERS}/glm" "${PROJECT_BINARY_DIR}/share/gpuduel/duel-glm/glm" SYMBOLIC)
install(DIRECTORY "${GPUDUEL_GLM_HEADERS}/glm" DESTINATION share/gpuduel/duel-glm)
install(DIRECTORY "${GPUDUEL_GLM_HEADERS}/glm" DESTINATION share/gpuduel/duel-glm COMPONENT bundle EXCLUDE_FROM_ALL)
