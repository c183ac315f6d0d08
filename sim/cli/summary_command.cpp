#include "sim/cli/command.hpp"
#include "sim/results/result_reader.hpp"

namespace spur::cli {
namespace {

void add_summary_options(OptionList& list) { add_switch(list, "json", "print JSON"); }

ExitStatus print_summary(const Arguments& arguments, const Console& console) {
  const Summary summary = read_summary(arguments.operands.front());
  console.out << (arguments.has("json") ? to_json_text(summary) : to_text(summary));
  return ExitStatus::done;
}

}  // namespace

Command summary_command() {
  return {"summary",
          "RESULT",
          "print a result's source, yields and digest",
          "  spur summary default.h5\n"
          "  spur summary default.h5 --json\n",
          1,
          1,
          add_summary_options,
          print_summary};
}

}  // namespace spur::cli
