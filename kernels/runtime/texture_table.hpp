// A table in a point-sampled CUDA texture array.
#pragma once

#include "kernels/math/table.hpp"
#include "kernels/runtime/lane.hpp"

namespace spur {

class TextureTable {
 public:
  /// Queues the upload on the lane's main stream.
  TextureTable(Lane& lane, const HostTable& table);
  ~TextureTable();
  TextureTable(const TextureTable&) = delete;
  TextureTable& operator=(const TextureTable&) = delete;

  TableView view() const { return {.texture = texture_, .columns = columns_}; }

 private:
  Owned<cudaArray_t, cudaFreeArray> array_;
  cudaTextureObject_t texture_ = 0;
  int columns_;
};

}  // namespace spur
