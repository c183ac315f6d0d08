// libFuzzer's entry. scripts/fuzz builds it, and runs it in a folder of its own.
#include <fstream>

#include "tests/fuzz/read_anything.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::ofstream("input", std::ios::binary)
      .write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  spur::test::read_anything("input", "corpus/thermalisation.txt");
  return 0;
}
