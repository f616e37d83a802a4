# A project of its own, which finds an installed Evocade.
cmake_minimum_required(VERSION 3.18)
project(evocade_examples LANGUAGES C)
find_package(evocade 0.1 CONFIG REQUIRED)

evocade_add_plugin(lander lander/lander.c)
evocade_add_plugin(cartpole cartpole/cartpole.c)
# These two need no build: their configurations name the source.
evocade_add_plugin(flappy flappy/flappy.c)
evocade_add_plugin(car car/car.c)

add_executable(tour library/tour.c)
target_link_libraries(tour PRIVATE evocade::evocade)
add_executable(arena live/arena.c)
target_link_libraries(arena PRIVATE evocade::evocade m)
