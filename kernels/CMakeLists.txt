add_library(spur_runtime STATIC)
spur_add_folder(spur_runtime runtime)
target_link_libraries(spur_runtime PUBLIC spur_options spur_philox fmt::fmt)
if(SPUR_HAS_CUDA)
  target_link_libraries(spur_runtime PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()

# The cross sections are integrated once, here, and compiled in. That takes seconds if optimised.
add_library(spur_cross_sections STATIC)
spur_add_folder(spur_cross_sections transport/cross_sections)
target_compile_options(spur_cross_sections PRIVATE -O3)
target_link_libraries(spur_cross_sections PUBLIC spur_runtime PRIVATE Boost::headers)

add_executable(spur_write_tables transport/write_tables/main.cpp)
target_link_libraries(spur_write_tables PRIVATE spur_cross_sections)
set(tables ${CMAKE_CURRENT_BINARY_DIR}/generated/tables.cpp)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${tables}
  COMMAND spur_write_tables ${tables}
  DEPENDS spur_write_tables
  VERBATIM)

add_library(spur_kernels STATIC ${tables})
foreach(folder IN ITEMS records transport prechemistry chemistry)
  spur_add_folder(spur_kernels ${folder})
endforeach()
target_link_libraries(spur_kernels PUBLIC spur_runtime)
