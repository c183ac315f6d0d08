// The options of the commands that read a deck.
#pragma once

#include "sim/cli/command.hpp"
#include "sim/deck/deck.hpp"
#include "sim/pipeline/backend.hpp"

namespace spur::cli {

void add_deck_options(OptionList& list);
void add_execution_options(OptionList& list);

/// The first operand, with the --set options applied.
Deck deck_from(const Arguments& arguments);
ExecutionOptions execution_from(const Arguments& arguments);

/// One line: what was read, and the model that it gets.
std::string describe(const Job& job);

}  // namespace spur::cli
