find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(spur_tests)
foreach(folder IN ITEMS support kernels diagnostics sim validation)
  spur_add_folder(spur_tests ${folder})
endforeach()
target_compile_definitions(spur_tests PRIVATE SPUR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests take far longer to compile than to run.
target_compile_options(spur_tests PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)
target_link_libraries(spur_tests PRIVATE spur_sim spur_cross_sections GTest::gtest_main)
add_dependencies(spur_tests spur)
gtest_discover_tests(spur_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
