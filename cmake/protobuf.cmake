# protobuf-lite from source, as only that can be compiled to WebAssembly, and a way to compile a schema for it.
set(protobuf_sources ${LIBRARIES}/protobuf/src/google/protobuf)
set(lite_files
    any_lite arena arenastring arenaz_sampler extension_set generated_enum_util generated_message_tctable_lite
    generated_message_util implicit_weak_message inlined_string_field io/coded_stream io/io_win32 io/strtod
    io/zero_copy_stream io/zero_copy_stream_impl io/zero_copy_stream_impl_lite map message_lite parse_context
    repeated_field repeated_ptr_field stubs/bytestream stubs/common stubs/int128 stubs/status stubs/statusor
    stubs/stringpiece stubs/stringprintf stubs/structurally_valid stubs/strutil stubs/time wire_format_lite)
list(TRANSFORM lite_files REPLACE "(.+)" "${protobuf_sources}/\\1.cc")
add_library(protobuf_lite STATIC ${lite_files})
target_include_directories(protobuf_lite SYSTEM PUBLIC ${LIBRARIES}/protobuf/src)
target_compile_definitions(protobuf_lite PUBLIC GOOGLE_PROTOBUF_NO_RTTI)
# Its checks name their source files. For an empty packed list it copies no bytes to a null pointer, which is harmless.
target_compile_options(protobuf_lite PUBLIC -fmacro-prefix-map=${LIBRARIES}/= -fmacro-prefix-map=${CMAKE_BINARY_DIR}/=)
set(protobuf_options -w -fno-sanitize=nonnull-attribute)
target_compile_options(protobuf_lite PRIVATE ${protobuf_options})

find_program(PROTOC protoc HINTS ${LIBRARIES}/bin REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# Makes the library `name`, which gives the header "<schema's stem>.pb.h".
function(add_schema name schema)
  cmake_path(GET schema STEM stem)
  cmake_path(GET schema PARENT_PATH folder)
  set(generated ${CMAKE_BINARY_DIR}/protobuf)
  file(MAKE_DIRECTORY ${generated})
  add_custom_command(OUTPUT ${generated}/${stem}.pb.cc ${generated}/${stem}.pb.h
                     COMMAND ${PROTOC} --cpp_out=lite:${generated} -I ${folder} ${schema} DEPENDS ${schema})
  add_library(${name} STATIC ${generated}/${stem}.pb.cc)
  target_include_directories(${name} SYSTEM PUBLIC ${generated})
  target_compile_options(${name} PRIVATE ${protobuf_options})
  target_link_libraries(${name} PUBLIC protobuf_lite)
endfunction()
