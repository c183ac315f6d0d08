# Everything that Spur needs, for machines without root:
#   conda env create -f environment.yml && conda activate spur && ./setup.sh run
# For a GPU, have a CUDA Toolkit's nvcc on the PATH, or add cuda-nvcc, cuda-cudart-static,
# cuda-nvtx-dev and libcurand-dev.
name: spur
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64=13
  - gxx_linux-64=13
  - cmake>=3.25
  - ninja
  - fmt
  - gtest
  - hdf5=*=nompi*
  - libboost-devel
  - nlohmann_json
  - openmpi
  - random123
  - tomlplusplus
  # Only for the tests:
  - h5netcdf
  - h5py
  - matplotlib-base
  - xarray
