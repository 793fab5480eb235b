# A build of its own, made by scripts/fuzz.js: libFuzzer needs the whole core compiled with coverage.
cmake_minimum_required(VERSION 3.25)
project(paddlejs_opt_fuzz CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-O1 -fsanitize=fuzzer-no-link)
add_subdirectory(../.. core EXCLUDE_FROM_ALL)

# The core chooses the sanitizers.
get_directory_property(compile_options DIRECTORY ../.. COMPILE_OPTIONS)
get_directory_property(link_options DIRECTORY ../.. LINK_OPTIONS)
add_compile_options(${compile_options})
add_link_options(${link_options} -fsanitize=fuzzer)

add_library(harness STATIC harness.cpp options.cpp)
target_link_libraries(harness PUBLIC driver)
foreach(reader paddlejs pdmodel pir parameters onnx)
  add_executable(fuzz_${reader} ${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE harness)
endforeach()

add_library(json_mutator OBJECT json_mutator.cpp)
target_link_libraries(json_mutator PRIVATE ops)
target_link_libraries(fuzz_paddlejs PRIVATE json_mutator)
target_link_libraries(fuzz_pir PRIVATE json_mutator)
