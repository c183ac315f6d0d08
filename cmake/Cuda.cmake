# Decides whether to build the CUDA back end (SPUR_HAS_CUDA), and for which cards.

set(SPUR_HAS_CUDA OFF)
if(SPUR_CUDA)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    unset(CMAKE_CUDA_COMPILER CACHE) # look again: the Toolkit may have been installed since
    find_program(CMAKE_CUDA_COMPILER nvcc PATHS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda
                 PATH_SUFFIXES bin)
  endif()
  set(spur_nvcc "${CMAKE_CUDA_COMPILER}")
  if(NOT spur_nvcc)
    set(spur_nvcc "$ENV{CUDACXX}")
  endif()
  set(spur_nvcc_major 0)
  if(spur_nvcc)
    execute_process(COMMAND ${spur_nvcc} --version OUTPUT_VARIABLE spur_nvcc_banner ERROR_QUIET)
    if(spur_nvcc_banner MATCHES "release ([0-9]+)")
      set(spur_nvcc_major ${CMAKE_MATCH_1})
    endif()
  endif()
  if(spur_nvcc_major GREATER_EQUAL 12)
    set(SPUR_HAS_CUDA ON)
  elseif(NOT SPUR_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "SPUR_CUDA is ON, but no CUDA Toolkit 12 or later was found. "
                        "Put its nvcc on the PATH, or set SPUR_CUDA=OFF.")
  endif()
endif()

if(NOT SPUR_HAS_CUDA)
  message(STATUS "Spur: building for the CPU only (SPUR_CUDA is OFF, or no Toolkit 12 or later)")
  return()
endif()

# The visible cards' architectures; without any, a stated list. Both hold only what nvcc supports.
function(spur_default_architectures result reason)
  execute_process(COMMAND ${spur_nvcc} --list-gpu-code OUTPUT_VARIABLE listing)
  string(REGEX MATCHALL "[0-9]+" supported "${listing}")
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listing RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" visible "${listing}")
  string(REPLACE "." "" visible "${visible}")
  list(JOIN supported "|" pattern)
  list(FILTER visible INCLUDE REGEX "^(${pattern})$")
  if(visible AND NOT failed)
    set(chosen ${visible})
    set(${reason} "the visible cards" PARENT_SCOPE)
  else()
    # Code for 8.0 also runs on 8.6 and 8.9, and that for 6.0 on 6.1.
    set(chosen 60 70 75 80 90 100 120)
    list(FILTER chosen INCLUDE REGEX "^(${pattern})$")
    set(${reason} "no card that this nvcc supports is visible" PARENT_SCOPE)
  endif()
  list(REMOVE_DUPLICATES chosen)
  list(SORT chosen COMPARE NATURAL)
  # The newest also as PTX, for cards still to come.
  list(POP_BACK chosen newest)
  list(TRANSFORM chosen APPEND "-real")
  set(${result} ${chosen} ${newest} PARENT_SCOPE)
endfunction()

# enable_language caches nvcc's default if this is unset, so what is chosen here is set before it.
set(spur_architecture_reason "as asked")
if(NOT "$ENV{CUDAARCHS}" STREQUAL "")
  set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures" FORCE)
elseif(NOT CMAKE_CUDA_ARCHITECTURES)
  spur_default_architectures(CMAKE_CUDA_ARCHITECTURES spur_architecture_reason)
endif()
message(STATUS "Spur: CUDA architectures ${CMAKE_CUDA_ARCHITECTURES} (${spur_architecture_reason})")

enable_language(CUDA)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12's does not know that nvcc has C++20
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
find_package(CUDAToolkit REQUIRED)
