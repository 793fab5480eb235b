# Built by scripts/build.js (WebAssembly) and scripts/test-cpp.js (native, with sanitizers), which find the toolchain.
cmake_minimum_required(VERSION 3.25)
# Linking a test program would make Emscripten build a debug libc.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(paddlejs_opt CXX)

set(LIBRARIES "" CACHE PATH "The folder of third-party sources; see docs/development.md")
option(UNITY "Compile each folder as one unit: quicker from cold, slower after a small edit" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-fno-exceptions)
if(NOT EMSCRIPTEN)
  # Unoptimized, as optimizing under the sanitizers takes far longer than the tests do.
  add_compile_options(-gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
elseif(CMAKE_BUILD_TYPE STREQUAL "Quick")
  add_compile_options(-O1 -Wno-version-check)
else()
  add_compile_options(-Oz -DNDEBUG -Wno-version-check)
  set(for_speed -O2)
endif()

set(warnings -Wall -Wextra -Werror -Wno-missing-field-initializers -Wno-missing-designated-field-initializers
             -Wno-sign-compare)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE src)
target_include_directories(settings SYSTEM INTERFACE ${LIBRARIES}/include)
# An index out of range stops the module instead of corrupting a model.
target_compile_definitions(settings INTERFACE _LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST)

# The loops over many values or bytes. Each WebAssembly module compiles them for itself.
file(GLOB vectorized_sources CONFIGURE_DEPENDS src/*/vectorized/*.cpp)
# The files that a profile of optimizing is spent in are compiled for speed. All others are compiled for size.
string(JOIN "|" busy_sources
       "/src/ir/(attributes|graph|json|name|shape|tensor|text|word)\\."
       "/src/ops/(builder|convolution|geometry|inference|op_def)\\."
       "/src/importer/"
       "/src/passes/(fold_into_producer|linear_layer|matching|merge_duplicates|rewriter|twins)\\."
       "/src/paddlejs/format/(document|document_json|parse_document)\\."
       "/src/paddlejs/read/(reader|unfuse)\\."
       "/src/paddlejs/runtime/(abilities|faults|image_faults|scheduler|site|textures)\\."
       "/src/paddlejs/write/(schedule|tensor_table)\\.")

function(add_sources target kind)
  add_library(${target} ${kind} ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${target} PRIVATE ${warnings})
  target_link_libraries(${target} PUBLIC settings)
endfunction()

# A layer is a folder of src/. It links only to the layers that it names.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(REMOVE_ITEM sources ${vectorized_sources})
  set(busy ${sources})
  list(FILTER busy INCLUDE REGEX ${busy_sources})
  list(FILTER sources EXCLUDE REGEX ${busy_sources})
  if(busy)
    add_sources(${name}_busy OBJECT ${busy})
    target_compile_options(${name}_busy PRIVATE ${for_speed})
    list(PREPEND sources $<TARGET_OBJECTS:${name}_busy>)
  endif()
  add_sources(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_layer(ir)
add_layer(ops ir)
add_layer(importer ops)
add_layer(passes importer)
add_layer(paddlejs passes)
include(cmake/protobuf.cmake)
add_schema(paddle_schema ${PROJECT_SOURCE_DIR}/src/paddle/program_desc.proto)
add_layer(paddle importer paddle_schema)
add_schema(onnx_schema ${LIBRARIES}/onnx.proto)
add_layer(onnx passes onnx_schema)
add_layer(driver paddlejs paddle onnx)

if(EMSCRIPTEN)
  add_subdirectory(src/bindings)
else()
  target_sources(ops PRIVATE ${vectorized_sources})
  set_source_files_properties(${vectorized_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  add_subdirectory(tests/cpp)
endif()
