#include "sim/cli/command.hpp"
namespace spur::cli {
Command report_command() { return summary_command(); }
}
