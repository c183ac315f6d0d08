// The one failure that a run can get round, by taking fewer tracks at a time.
#pragma once

#include <stdexcept>

namespace spur {

class BatchTooLarge : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace spur
