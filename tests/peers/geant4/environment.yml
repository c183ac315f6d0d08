# For the side-by-side benchmark:
#   conda env create -f environment.yml && conda activate spur-geant4 && scripts/benchmark geant4
name: spur-geant4
channels:
  - conda-forge
  - nodefaults
dependencies:
  - geant4=11.4.*=*noqt*
  - gxx_linux-64
  - cmake
  - expat
  - freetype
  - make
  - zlib
