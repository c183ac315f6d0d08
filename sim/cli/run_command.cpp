#include <fmt/core.h>

#include "sim/cli/interrupt_guard.hpp"
#include "sim/cli/job_options.hpp"
#include "sim/pipeline/run.hpp"
#include "sim/results/pending_file.hpp"

namespace spur::cli {
namespace {

void add_run_options(OptionList& list) {
  add_option(list, "output,o", "RESULT.h5",
             "the result (default: the deck's name, with .h5, here)");
  add_switch(list, "force", "replace an existing result");
  add_deck_options(list);
  add_execution_options(list);
}

ExitStatus run_deck(const Arguments& arguments, const Console& console) {
  const double started_s = now_s();
  const ExecutionOptions execution = execution_from(arguments);
  Deck deck = deck_from(arguments);
  PendingFile result(arguments.text("output").value_or(deck.file.stem().string() + ".h5"),
                     arguments.has("force"));
  const InterruptGuard guard({result.temporary()});

  const PreparedJob prepared = prepare_job(std::move(deck), execution);
  result.protect(prepared.job.inputs);
  console.err << prepared.announcement;

  const Summary summary =
      run_job(prepared.job, prepared.backend, prepared.profile, result, started_s);
  console.out << to_text(summary);
  console.err << fmt::format("\nwrote {} in {:.2f} s\n", printable(result.target().string()),
                             now_s() - started_s);
  return ExitStatus::done;
}

}  // namespace

Command run_command() {
  return {"run",
          "DECK",
          "simulate a deck, print its yields and write them to HDF5",
          "  spur run inputs/decks/default.toml\n"
          "  spur run deck.toml -o ritchie.h5 --set prechemistry.thermalisation=ritchie\n"
          "  spur run deck.toml --backend cpu --threads 4 --set seed=2 --force\n",
          1,
          1,
          add_run_options,
          run_deck};
}

}  // namespace spur::cli
