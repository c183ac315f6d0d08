// The options of the commands that read a deck.
#pragma once

#include "diagnostics/timing/profile.hpp"
#include "sim/cli/command.hpp"
#include "sim/deck/deck.hpp"
#include "sim/pipeline/backend.hpp"

namespace spur::cli {

void add_deck_options(OptionList& list);
void add_execution_options(OptionList& list);

/// The first operand, with the --set options applied.
Deck deck_from(const Arguments& arguments);
ExecutionOptions execution_from(const Arguments& arguments);

/// For the commands that examine one GPU.
void add_device_and_json_options(OptionList& list);
int device_from(const Arguments& arguments);

struct PreparedJob {
  Backend backend;
  Job job;
  diagnostics::Profile profile;
  double input_s;
  std::string announcement;  // held back until all input has passed, so that an error stands alone
};

PreparedJob prepare_job(Deck deck, const ExecutionOptions& execution);

/// One line: what was read, and the model that it gets.
std::string describe(const Job& job);

}  // namespace spur::cli
