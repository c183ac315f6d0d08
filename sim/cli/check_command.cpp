#include "sim/cli/job_options.hpp"

namespace spur::cli {
namespace {

ExitStatus check_deck(const Arguments& arguments, const Console& console) {
  const Job job = load_job(deck_from(arguments), console.notes());
  console.err << describe(job) << '\n';
  console.out << to_toml(job.deck);
  return ExitStatus::done;
}

}  // namespace

Command check_command() {
  return {"check",
          "DECK",
          "validate a deck and its files, and print it with every default filled in",
          "  spur check deck.toml\n"
          "  spur check deck.toml --set source.repeat=1000 > longer.toml\n",
          1,
          1,
          add_deck_options,
          check_deck};
}

}  // namespace spur::cli
