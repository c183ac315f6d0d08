// Keeps a stream busy for a moment.
#pragma once

#include <cuda_runtime_api.h>

namespace spur {

/// Long enough for the host to queue a launch between two events, whose times then leave out the
/// launch's delay.
cudaError_t hold_stream(cudaStream_t stream);

}  // namespace spur
