# Where the host takes Philox from: Random123, or else the headers of cuRAND. The bits are the same.

add_library(spur_philox INTERFACE)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h)
unset(SPUR_HAS_RANDOM123 CACHE)
if(RANDOM123_INCLUDE_DIR) # conda's compilers do not look in /usr/include, where it may have been found
  include(CheckIncludeFileCXX)
  set(CMAKE_REQUIRED_INCLUDES ${RANDOM123_INCLUDE_DIR})
  check_include_file_cxx(Random123/philox.h SPUR_HAS_RANDOM123)
  unset(CMAKE_REQUIRED_INCLUDES)
endif()
if(SPUR_HAS_RANDOM123)
  target_include_directories(spur_philox SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR})
  return()
endif()

find_package(CUDAToolkit 12 QUIET)
if(NOT CUDAToolkit_FOUND)
  message(FATAL_ERROR "Neither Random123 nor a CUDA Toolkit was found. Install librandom123-dev, "
                      "or set RANDOM123_INCLUDE_DIR, or use the conda environment.")
endif()
target_include_directories(spur_philox SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(spur_philox INTERFACE SPUR_HOST_USES_CURAND)
