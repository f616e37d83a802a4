# The real serve loop, compiled again so that it opens the probe's game and not a registered one.
add_executable(evaluator_probe probe.c trouble.c ${PROJECT_SOURCE_DIR}/src/worker/transport/serve.c)
target_compile_definitions(evaluator_probe PRIVATE evo_model_from_json=trouble_open_from_json)
target_link_libraries(evaluator_probe PRIVATE evocade_engine)
