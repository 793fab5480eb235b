add_library(bindings OBJECT bindings.cpp small_blocks.cpp)
set_source_files_properties(small_blocks.cpp PROPERTIES COMPILE_OPTIONS "${for_speed}")
target_link_libraries(bindings PUBLIC settings embind)

# Makes `name`.wasm, and its glue code as `name`.cjs. The glue needs no eval and no TextDecoder, which mini-programs
# lack. exports.js keeps the names of imports and exports, so that one glue serves every module.
function(add_module name driver)
  cmake_parse_arguments(PARSE_ARGV 2 module "" "" "COMPILE;LINK")
  add_executable(${name} ${vectorized_sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR} SUFFIX .cjs)
  target_compile_options(${name} PRIVATE -O3 ${warnings} ${module_COMPILE})
  target_link_libraries(${name} PRIVATE bindings ${driver})
  target_link_options(${name} PRIVATE
    $<IF:$<CONFIG:Quick>,-O1,-Oz> --no-entry -Wno-version-check
    -sMODULARIZE -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0 -sTEXTDECODER=1 -sEMBIND_AOT -lexports.js
    -sINCOMING_MODULE_JS_API=instantiateWasm,printErr
    # Huge functions keep the engine compiling after a short run has ended.
    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=60
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sWASM_BIGINT=0 ${module_LINK})
endfunction()

# With SIMD and bulk memory. Eigen finds the vector instructions by their SSE names.
set(with_simd COMPILE -msimd128 -msse2 LINK -msimd128)

if(CMAKE_BUILD_TYPE STREQUAL "Quick")
  add_module(core driver ${with_simd})
  return()
endif()

# Plain WebAssembly 1.0, which is what WeChat's mini-programs can run.
add_module(core driver LINK -sMIN_SAFARI_VERSION=130000)
add_module(core-simd driver ${with_simd})

# See src/driver/lean.h.
get_target_property(driver_sources driver SOURCES)
get_target_property(layers driver LINK_LIBRARIES)
add_sources(lean_driver STATIC ${driver_sources})
target_compile_definitions(lean_driver PRIVATE PDOPT_LEAN)
target_link_libraries(lean_driver PUBLIC ${layers})
add_module(core-lean lean_driver ${with_simd})
