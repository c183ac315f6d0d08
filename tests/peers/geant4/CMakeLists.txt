# A project of its own: Spur does not depend on Geant4.
cmake_minimum_required(VERSION 3.25)
project(SpurGeant4Peer LANGUAGES CXX)
find_package(Geant4 11.4 REQUIRED)

add_executable(geant4_peer main.cpp)
target_compile_features(geant4_peer PRIVATE cxx_std_17)
target_compile_options(geant4_peer PRIVATE -Wall -Wextra -Werror)
target_link_libraries(geant4_peer PRIVATE ${Geant4_LIBRARIES})
