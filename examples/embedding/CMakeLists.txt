cmake_minimum_required(VERSION 3.25)
project(Embedding LANGUAGES CXX)

# An installed Spur, or with -DSPUR_GIT_URL=... one that is fetched and built here.
if(SPUR_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Spur GIT_REPOSITORY ${SPUR_GIT_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(Spur)
else()
  find_package(Spur REQUIRED)
endif()

add_executable(embedding main.cpp)
target_link_libraries(embedding PRIVATE Spur::spur)
