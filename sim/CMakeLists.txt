set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB model_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/inputs/models/*/*.toml
     ${PROJECT_SOURCE_DIR}/inputs/measured/*.csv)
add_custom_command(
  OUTPUT ${generated}/models.cpp
  COMMAND ${CMAKE_COMMAND} -DINPUTS=${PROJECT_SOURCE_DIR}/inputs
          -DOUTPUT=${generated}/models.cpp -P ${PROJECT_SOURCE_DIR}/cmake/EmbedModels.cmake
  DEPENDS ${model_files} ${PROJECT_SOURCE_DIR}/cmake/EmbedModels.cmake
  VERBATIM)
add_custom_target(
  spur_version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${generated}/version.cpp -P ${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake
  BYPRODUCTS ${generated}/version.cpp
  VERBATIM)

# A target with generated sources waits for all that it links, so these have their own.
add_library(spur_built_in OBJECT ${generated}/models.cpp ${generated}/version.cpp)
add_dependencies(spur_built_in spur_version)
target_link_libraries(spur_built_in PRIVATE spur_options)

add_library(spur_sim STATIC)
foreach(folder IN ITEMS text models deck formats results pipeline runs analysis report convert cli)
  spur_add_folder(spur_sim ${folder})
endforeach()
target_include_directories(spur_sim SYSTEM PUBLIC ${HDF5_INCLUDE_DIRS})
target_link_libraries(
  spur_sim
  PUBLIC spur_kernels spur_diagnostics Boost::program_options ${HDF5_CXX_LIBRARIES}
         ${HDF5_C_HL_LIBRARIES} ${HDF5_C_LIBRARIES}
  PRIVATE spur_built_in OpenMP::OpenMP_CXX Threads::Threads tomlplusplus::tomlplusplus)

if(MPI_C_FOUND)
  target_link_libraries(spur_sim PRIVATE MPI::MPI_C)
  target_compile_definitions(spur_sim PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()

add_executable(spur main.cpp)
target_link_libraries(spur PRIVATE spur_sim)

# The public interface, with all the rest hidden inside it.
add_library(spur_library SHARED)
add_library(Spur::spur ALIAS spur_library)
spur_add_folder(spur_library api)
target_include_directories(spur_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(spur_library INTERFACE cxx_std_17)
target_link_libraries(spur_library PRIVATE spur_sim)
target_link_options(spur_library PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(spur_library PROPERTIES OUTPUT_NAME spur EXPORT_NAME spur SOVERSION 1)
