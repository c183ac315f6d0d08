#include "sim/cli/command.hpp"
namespace spur::cli {
Command convert_command() { return summary_command(); }
}
