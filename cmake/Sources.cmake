# Adds a folder's source files to a target. A file's name says which builds it belongs to:
#   *.cu, cuda_*.cpp   only with CUDA
#   mpi_*.cpp          only with MPI
#   no_cuda_*.cpp, no_mpi_*.cpp   only without
# With CMAKE_UNITY_BUILD, a folder's C++ files are compiled as one, which reads the libraries'
# headers once. SPUR_LAYER_UNITS and the linter join a whole target's, so the names in its unnamed
# namespaces must differ.
function(spur_add_folder target folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  if(SPUR_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "/no_cuda_[^/]*$")
  else()
    list(FILTER sources EXCLUDE REGEX "/cuda_[^/]*$|\\.cu$")
  endif()
  if(MPI_C_FOUND)
    list(FILTER sources EXCLUDE REGEX "/no_mpi_[^/]*$")
  else()
    list(FILTER sources EXCLUDE REGEX "/mpi_[^/]*$")
  endif()
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  string(MAKE_C_IDENTIFIER ${folder} group)
  if(SPUR_LAYER_UNITS)
    set(group ${target})
  endif()
  # Clang's analyser looks into the files that a file of this name includes.
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource_${group})
endfunction()
