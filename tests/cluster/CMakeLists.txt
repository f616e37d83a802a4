# The real serve loop, compiled again so that it opens the probe's game and not a registered one.
add_executable(dispatch_probe probe.c trouble.c ${PROJECT_SOURCE_DIR}/src/worker/serve.c)
target_compile_definitions(dispatch_probe PRIVATE evo_model_from_json=trouble_open_from_json)
target_link_libraries(dispatch_probe PRIVATE evocade_engine)
