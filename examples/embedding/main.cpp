// Spur as a library. Usage: embedding DECK RESULT.h5
#include <iostream>
#include <spur/spur.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) throw spur::BadInput("usage: embedding DECK RESULT.h5");

  spur::RunOptions to_file;
  to_file.result_file = argv[2];
  spur::run(argv[1], to_file);
  const spur::Result stored = spur::read_result(argv[2]);
  std::cout << "digest " << stored.digest << '\n';

  // One ionisation and its electron. A Geant4 application would fill a Track in each event.
  spur::Track track;
  track.events.push_back({0, 0, 0, "ion_1b1", 10.79});
  track.events.push_back({0, 0, 2, "electron", 3.5});
  spur::RunOptions options;
  options.settings = {"source.repeat=1000", "chemistry.end_time=1us"};
  const spur::Result spur_of_one = spur::run({}, {track}, options);
  std::cout << "G(e_aq) at 1 us: " << spur_of_one.g.at("e_aq").back() << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
