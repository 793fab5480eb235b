find_package(GTest CONFIG REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests ${sources})
target_include_directories(unit_tests PRIVATE .)
target_compile_definitions(unit_tests PRIVATE PROJECT_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE driver GTest::gtest_main)
set_target_properties(unit_tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
